; Code that expects to fail, or asks first. A class with no name may inherit or define anything.
((try_statement body: (_) @guarded (catch_clause type: (_) @_caught)) (#match? @_caught "Throwable|Error"))
((_ condition: (_) @_condition) @guarded (#match? @_condition "_exists\\(|is_callable|defined\\(|VERSION|instanceof"))
((method_declaration body: (_) @guarded) (#match? @guarded "expectException\\([^)]*Error"))
(anonymous_class) @guarded
((comment) @excuse (#match? @excuse "@(phpstan-ignore|psalm-suppress)"))

; To name a class is not to load it. A function that is gone may be one of PHP's own.
(named_type) @guarded
((class_constant_access_expression) @guarded (#match? @guarded "::class$"))
(function_call_expression function: (name) @ambient)

(expression_statement [(member_call_expression) (scoped_call_expression) (function_call_expression)] @dropped)
((match_block (match_conditional_expression conditional_expressions: (_) @exhaustive)) @_cases (#not-match? @_cases "\\bdefault\\b"))
(assignment_expression left: (_) @assigned)

((method_declaration name: (_) @open.type) (#any-of? @open.type "__call" "__callStatic" "__get" "__set"))
(use_list) @open.type
