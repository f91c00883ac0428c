[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @aside

(import_declaration) @import
(package_declaration) @unread

; Definitions

(class_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.type
(record_declaration name: (_) @name) @definition.type @function
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(superclass (_) @base)
[(super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))]

(method_declaration name: (_) @name) @definition.method @scope
(method_declaration name: (_) @role.abstract !body)
(annotation_type_element_declaration name: (_) @name @role.abstract) @definition.method
(constructor_declaration name: (_) @name @role.constructor @role.implicit) @definition.method @scope
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @definition.field
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @definition.field
(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @definition.field))
(enum_constant name: (_) @name) @definition.variant

(method_declaration (modifiers [(annotation name: (_) @decorator) (marker_annotation name: (_) @decorator)]))
(class_declaration (modifiers [(annotation name: (_) @decorator) (marker_annotation name: (_) @decorator)]))

((method_declaration name: (_) @role.implicit)
  (#any-of? @role.implicit
    "toString" "equals" "hashCode" "close" "run" "call" "compareTo" "iterator" "readObject" "writeObject"))
((method_declaration name: (_) @role.entry_point) (#eq? @role.entry_point "main"))
((class_declaration name: (_) @role.test) (#match? @role.test "Test|IT$"))

; References

[(identifier) (type_identifier)] @reference
(method_invocation !object name: (_) @callee)
(this) @reference @self
(super) @reference @super
(explicit_constructor_invocation constructor: (_) @own_type)
["." "::"] @dot
(argument_list) @arguments
(type_arguments) @suffix
(element_value_pair key: (_) @label)
(string_fragment) @string

; Local variables

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @scope
(formal_parameter type: (_) @type name: (_) @local)
(spread_parameter (variable_declarator name: (_) @local))
((local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local)) (#not-eq? @type "var"))
((local_variable_declaration type: (_) @_var declarator: (variable_declarator name: (_) @local value: (_) @value))
  (#eq? @_var "var"))
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(catch_formal_parameter name: (_) @local)
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
