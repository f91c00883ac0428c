; What only the JavaScript grammar has.

(class_heritage (_) @base)
(field_definition property: (_) @name value: (_)? @value) @definition.field
(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function) @definition.method
(formal_parameters [(identifier) @local (assignment_pattern left: (identifier) @local) (rest_pattern (identifier) @local)])
