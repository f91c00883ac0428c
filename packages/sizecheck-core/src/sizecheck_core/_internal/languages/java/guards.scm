; A class with no name may inherit or define anything.
[(object_creation_expression (class_body) @guarded) (enum_constant body: (_) @guarded)]

(expression_statement (method_invocation name: (_) @dropped))
((switch_expression body: (switch_block (switch_rule (switch_label) @exhaustive)) @_cases) (#not-match? @_cases "\\bdefault\\b"))

[(type_parameter (type_identifier) @bound) (instanceof_expression name: (_) @bound) (labeled_statement (identifier) @bound)]
[(switch_label) (record_pattern)] @binder

((import_declaration) @open.types (#match? @open.types "lombok|aspectj|manifold"))

[(assignment_expression left: (_) @assigned) (update_expression) @assigned]
(_ type: (_) @filled_in declarator: (variable_declarator value: [(lambda_expression) (method_reference)]))
