[(line_comment) (block_comment)] @comment
(annotation) @aside

(import (qualified_identifier)) @import
(package_header) @unread

; Definitions. The members of a companion are those of its class.

(class_declaration "class" name: (_) @name) @definition.type @function
(class_declaration "interface" name: (_) @name) @definition.interface
(object_declaration name: (_) @name) @definition.type
(companion_object name: (_) @label)
(type_alias type: (_) @name "=" (_) @type) @definition.alias
(class_declaration (delegation_specifiers (delegation_specifier [(user_type) @base (_ . (user_type) @base)])))
(object_declaration (delegation_specifiers (delegation_specifier [(user_type) @base (_ . (user_type) @base)])))
(companion_object (delegation_specifiers (delegation_specifier [(user_type) @base (_ . (user_type) @base)])))

(function_declaration name: (_) @name) @definition.function @scope
(object_literal (class_body (function_declaration name: (_) @name) @definition.method))
(function_declaration [(user_type) (nullable_type) (parenthesized_type)] @receiver . name: (_))
((companion_object (class_body (function_declaration name: (_) @role.constructor))) (#eq? @role.constructor "invoke"))
(secondary_constructor "constructor" @name @role.constructor @role.implicit) @definition.method @scope

(property_declaration (variable_declaration . (identifier) @name @local ":" (_) @type)) @definition.variable
(property_declaration (variable_declaration . (identifier) @name @local .) "=" . (_) @value) @definition.variable
(property_declaration (variable_declaration (identifier) @name @local)) @definition.variable
(property_declaration [(user_type) (nullable_type)] @receiver . (variable_declaration))
(class_body (property_declaration (variable_declaration (identifier) @name @role.property) (getter (function_body))) @definition.method)
(class_parameter ["val" "var"] (identifier) @name ":" . (_) @type) @definition.field
(class_parameter (identifier) @label ":")
(enum_entry (identifier) @name) @definition.variant

(function_declaration (modifiers (annotation [(user_type) @decorator (constructor_invocation (user_type) @decorator)])))
(class_declaration (modifiers (annotation [(user_type) @decorator (constructor_invocation (user_type) @decorator)])))

((function_declaration name: (_) @role.implicit)
  (#any-of? @role.implicit "toString" "equals" "hashCode" "close" "run" "call" "compareTo" "iterator"))
((function_declaration name: (_) @role.entry_point) (#eq? @role.entry_point "main"))
((class_declaration name: (_) @role.test) (#match? @role.test "Test|IT$|Spec$"))

; References

(identifier) @reference
((this_expression) @reference @self (#eq? @self "this"))
(super_expression) @reference @super
(constructor_delegation_call "this" @reference @self @own_type)
(constructor_delegation_call "super" @reference @super @own_type)
((identifier) @label @suffix (#eq? @label "Companion"))
(call_expression . (identifier) @callee)
(navigation_expression ["." "?." "::"] @dot)
(user_type "." @dot)
[(value_arguments) (annotated_lambda)] @arguments
[(type_arguments) "!!"] @suffix
(nullable_type "?" @suffix)
(value_argument . (identifier) @label . "=")
(return_expression label: (_) @label)
(string_literal . (string_content) @string .)
(string_literal) @template

; Local variables

[(block) (lambda_literal) (anonymous_function) (for_statement) (catch_block) (when_expression) (getter) (setter)] @scope
(parameter . (identifier) @local . (_) @type)
(setter . (identifier) @local)
(catch_block (identifier) @local . (_) @type)
(lambda_parameters (variable_declaration . (identifier) @local (_)? @type))
(multi_variable_declaration (variable_declaration . (identifier) @local))
(for_statement (variable_declaration . (identifier) @local))
(when_subject (variable_declaration . (identifier) @local))
