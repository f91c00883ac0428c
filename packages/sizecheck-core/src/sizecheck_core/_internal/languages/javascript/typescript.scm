; What only the TypeScript grammars have.

(function_signature name: (_) @name) @definition.function @scope
(abstract_class_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.type
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name value: (_) @type) @definition.alias
(type_alias_declaration name: (_) @name value: (object_type)) @definition.interface
(internal_module name: (identifier) @name) @definition.namespace
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition.variable))
[(extends_clause value: (_) @base) (implements_clause (_) @base) (extends_type_clause type: (_) @base)]

(class_body (method_signature name: (_) @name) @definition.method)
(abstract_method_signature name: (_) @name @role.abstract) @definition.method
(interface_body (method_signature name: (_) @name @role.abstract) @definition.method)
(interface_body (property_signature name: (_) @name type: (_)? @type) @definition.field)
(type_alias_declaration value: (object_type (method_signature name: (_) @name @role.abstract) @definition.method))
(type_alias_declaration value: (object_type (property_signature name: (_) @name type: (_)? @type) @definition.field))
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function) @definition.method
[
  (required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @definition.attribute type: (_)? @type)
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @definition.attribute type: (_)? @type)
]
(enum_body [name: (_) @name @definition.variant (enum_assignment name: (_) @name) @definition.variant])

(type_identifier) @reference
(type_arguments) @suffix
(non_null_expression "!" @suffix)
(variable_declarator type: (_) @literal.type value: (object) @literal)

[(method_signature) (abstract_method_signature) (call_signature) (function_type)] @scope
[(required_parameter pattern: (identifier) @local type: (_)? @type) (optional_parameter pattern: (identifier) @local type: (_)? @type)]
(rest_pattern (identifier) @local)
