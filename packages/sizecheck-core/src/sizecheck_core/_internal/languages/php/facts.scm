(comment) @comment
; Test runners and frameworks act on these.
((comment) @directive
  (#match? @directive "@(test|testWith|dataProvider|depends|before|after|requires|group|expectedException|runInSeparateProcess)\\b|@[A-Z][\\w\\\\]*[a-z]\\b"))
(attribute_list) @aside

(namespace_use_declaration) @import
(namespace_definition name: (_) @unread)

; Definitions

[(class_declaration name: (_) @name) (enum_declaration name: (_) @name)] @definition.type
(trait_declaration name: (_) @name @role.mixin) @definition.type
(interface_declaration name: (_) @name) @definition.interface
(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)])
[(interface_declaration (base_clause (_) @base)) (enum_declaration (class_interface_clause (_) @base))]
(use_declaration [(name) (qualified_name)] @base)

(function_definition name: (_) @name) @definition.function @scope
(method_declaration name: (_) @name) @definition.method @scope
(const_declaration (const_element . (name) @name)) @definition.constant
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.attribute
(enum_case name: (_) @name) @definition.variant

[(method_declaration attributes: (_ (_ (attribute . (_) @decorator))))
 (class_declaration attributes: (_ (_ (attribute . (_) @decorator))))]

((method_declaration name: (_) @role.constructor) (#eq? @role.constructor "__construct"))
((method_declaration name: (_) @role.implicit)
  (#match? @role.implicit "^(__\\w+|offset[A-Z]\\w+|count|getIterator|jsonSerialize|current|key|next|rewind|valid)$"))
((class_declaration name: (_) @role.test) (#match? @role.test "Test$"))
((expression_statement
  [(function_call_expression function: (name) @_verb arguments: (arguments . (argument [(string) (encapsed_string)] @name @role.test)))
   (member_call_expression object:
     (function_call_expression function: (name) @_verb arguments: (arguments . (argument [(string) (encapsed_string)] @name @role.test))))]) @definition.test
  (#any-of? @_verb "describe" "it" "test"))

; References. A name with its namespace is one name.

[(name) (variable_name) (qualified_name)] @reference
(variable_name (name) @label)
(qualified_name (name) @label)
(namespace_name "\\" . (name) @label)
(qualified_name prefix: "\\" . (namespace_name . (name) @label))
((variable_name) @self (#eq? @self "$this"))
((relative_scope) @reference @self @own_type (#any-of? @self "self" "static"))
((name) @self @own_type (#any-of? @self "self" "static"))
((relative_scope) @reference @super (#eq? @super "parent"))
((class_constant_access_expression (_) . (name) @label @suffix) (#eq? @label "class"))
(scoped_property_access_expression name: (variable_name (name) @member))
["->" "?->" "::"] @dot
(arguments) @arguments
(object_creation_expression [(name) (qualified_name)] @bare_call .)
(parenthesized_expression (object_creation_expression) ")" @suffix)
(argument name: (_) @label)
[(string . (string_content) @string .) (encapsed_string . (string_content) @string .)]

; Local variables

[(anonymous_function) (arrow_function)] @scope
[(simple_parameter type: (_)? @type name: (_) @local) (property_promotion_parameter type: (_)? @type name: (variable_name) @local)]
(variadic_parameter name: (_) @local)
(assignment_expression left: (variable_name) @local right: (_) @value)
(foreach_statement "as" . [(variable_name) @local (pair (variable_name) @local)])
(catch_clause name: (_) @local)
