(comment) @comment
(attribute_list) @aside

(using_directive) @import
[(namespace_declaration name: (_) @unread) (file_scoped_namespace_declaration name: (_) @unread)]

; Definitions

[(class_declaration name: (_) @name) (enum_declaration name: (_) @name) (record_declaration name: (_) @name)] @definition.type
[(class_declaration name: (_) @name (parameter_list)) (record_declaration name: (_) @name (parameter_list))] @definition.type @function
(struct_declaration name: (_) @name) @definition.type @function
(interface_declaration name: (_) @name) @definition.interface
(delegate_declaration name: (_) @name) @definition.alias
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(base_list (primary_constructor_base_type type: (_) @base))

(method_declaration name: (_) @name) @definition.method @scope
(method_declaration parameters: (parameter_list . (parameter (modifier) @_this type: (_) @receiver (#eq? @_this "this"))))
(extension_body [(method_declaration name: (_) @receiver) (property_declaration name: (_) @receiver)])
(local_function_statement name: (_) @name) @definition.function @scope
(constructor_declaration name: (_) @name @role.constructor @role.implicit) @definition.method @scope
(destructor_declaration "~" @name @role.implicit) @definition.method @scope
(indexer_declaration "this" @name @role.implicit) @definition.method @scope
[(operator_declaration "operator" @name @role.implicit) (conversion_operator_declaration "operator" @name @role.implicit)] @definition.method @scope

[(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))
 (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))
 (event_declaration type: (_) @type name: (_) @name)
 (property_declaration type: (_) @type name: (_) @name)] @definition.field
(property_declaration name: (_) @name @role.property
  [(arrow_expression_clause) (accessor_list (accessor_declaration body: (_)))]) @definition.method
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field))
(class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field))
(enum_member_declaration name: (_) @name) @definition.variant

[(method_declaration (attribute_list (attribute name: (_) @decorator)))
 (property_declaration (attribute_list (attribute name: (_) @decorator)))
 (class_declaration (attribute_list (attribute name: (_) @decorator)))]

((method_declaration name: (_) @role.implicit)
  (#any-of? @role.implicit
    "ToString" "Equals" "GetHashCode" "Dispose" "DisposeAsync" "CompareTo" "GetEnumerator" "GetAsyncEnumerator" "MoveNext"
    "Deconstruct" "GetAwaiter"))
((method_declaration name: (_) @role.entry_point) (#eq? @role.entry_point "Main"))
((class_declaration name: (_) @role.test) (#match? @role.test "Test"))

; References

(identifier) @reference
["this" "base"] @reference
"this" @self
"base" @super
(constructor_initializer ["this" "base"] @own_type)
"." @dot
(argument_list) @arguments
(object_creation_expression type: (_) @bare_call !arguments)
(object_creation_expression type: (_) @literal.type initializer: (_) @literal)
(object_creation_expression initializer: (_ (assignment_expression left: (identifier) @label)))
(type_argument_list) @suffix
[(nullable_type "?" @suffix) (conditional_access_expression "?" @suffix) (postfix_unary_expression "!" @suffix)]
[(argument name: (_) @label) (tuple_element name: (_) @label) (alias_qualified_name alias: (_) @label)]
(attribute_argument name: (_) @label @member)
(string_literal_content) @string

; Local variables

[(block) (lambda_expression) (anonymous_method_expression) (arrow_expression_clause) (for_statement) (foreach_statement)
 (using_statement) (catch_clause)] @scope
(parameter type: (_)? @type name: (_) @local)
(parameter_list name: (_) @local)
(implicit_parameter) @local
(variable_declaration type: [(identifier) (generic_name) (qualified_name) (nullable_type)] @type (variable_declarator name: (_) @local))
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @local . (_) @value))
(variable_declaration type: [(predefined_type) (array_type) (tuple_type)] (variable_declarator name: (_) @local))
(foreach_statement type: (_) @type left: (identifier) @local)
[(declaration_expression type: (_) @type name: (_) @local)
 (declaration_pattern type: (_) @type name: (_) @local)
 (catch_declaration type: (_) @type name: (_) @local)]
