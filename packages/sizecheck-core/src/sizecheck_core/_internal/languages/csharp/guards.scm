(expression_statement (invocation_expression) @dropped)
((switch_expression (switch_expression_arm (constant_pattern) @exhaustive)) @_cases (#not-match? @_cases "\\b_\\s*=>"))
(assignment_expression left: (_) @assigned)

(type_parameter name: (_) @bound)
[(query_expression) (declaration_expression) (parenthesized_variable_designation)] @binder

; A generator may write another part.
((modifier) @open.type (#eq? @open.type "partial"))

; The compiler fills in what a caller leaves out.
((method_declaration name: (_) @open.signature parameters: (_) @_parameters) (#match? @_parameters "\\[Optional|__arglist"))
