; What JavaScript and TypeScript share.

(comment) @comment
((comment) @directive (#match? @directive "^///\\s*<|@(jsx|ts-|vitest-|jest-)"))

; Definitions

(export_statement declaration: (_)) @export.declaration
((export_statement "default" @name value: (_) @value) @definition.variable (#not-match? @value "^[A-Za-z_$][\\w$]*$"))
(export_statement "default" @name value: [(arrow_function) (function_expression)] @function) @definition.function
(export_statement "default" @name value: (class)) @definition.type

[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)] @definition.function
(class_declaration name: (_) @name) @definition.type
(class_body (method_definition name: (_) @name) @definition.method)
(decorator (_) @decorator)

(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @function) @definition.function
(variable_declarator name: (identifier) @name value: (class)) @definition.type
(program [
  (_ (variable_declarator name: (identifier) @name) @definition.variable)
  (export_statement (_ (variable_declarator name: (identifier) @name) @definition.variable))
])
(variable_declarator
  name: [
    (object_pattern [(shorthand_property_identifier_pattern) @name @local (pair_pattern value: (identifier) @name @local)])
    (array_pattern (identifier) @name @local)
  ]) @definition.variable
(program (expression_statement [(call_expression) (assignment_expression)]) @amendment)

((call_expression function: (_) @_callee arguments: (arguments . [(string) (template_string)] @name @role.test . (_))) @definition.test
  (#match? @_callee "^(Deno\\.)?(it|test|describe|suite)\\b|^(context|specify)$"))

[
  (assignment_expression left: (identifier) @assigned)
  (augmented_assignment_expression left: (identifier) @assigned)
  (update_expression argument: (identifier) @assigned)
]

((method_definition name: (_) @role.constructor) (#eq? @role.constructor "constructor"))
((method_definition name: (_) @role.implicit) (#match? @role.implicit "^(constructor|toString|toJSON|valueOf|then|\\[.*)$"))
((variable_declarator name: (_) @role.registry value: [(array) (object) (new_expression)] @_empty)
  (#match? @_empty "^(\\[\\]|\\{\\}|new \\w*(Map|Set)\\b.*\\(\\))$"))

; References

[(identifier) (shorthand_property_identifier)] @reference
(member_expression property: (_) @reference)
(object_pattern [(shorthand_property_identifier_pattern) @member (pair_pattern key: (property_identifier) @member)])
(this) @reference @self
(super) @reference @super
(call_expression function: (super) @own_type)
["." (optional_chain)] @dot
(arguments) @arguments
(string_fragment) @string

; Local variables

[(statement_block) (arrow_function) (function_expression) (function_declaration) (method_definition) (for_statement) (for_in_statement) (catch_clause)] @scope
(lexical_declaration kind: "const" (variable_declarator name: (identifier) @local value: (_) @value))
[(variable_declaration (variable_declarator name: (identifier) @local)) (lexical_declaration kind: "let" (variable_declarator name: (identifier) @local))]
(arrow_function parameter: (_) @local)
(for_in_statement kind: _ left: (identifier) @local)
(catch_clause parameter: (identifier) @local)
