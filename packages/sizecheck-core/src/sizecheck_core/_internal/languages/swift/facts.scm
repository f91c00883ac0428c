[(comment) (multiline_comment)] @comment
(attribute) @aside

(import_declaration) @import

; Definitions

(class_declaration declaration_kind: ["class" "enum" "actor"] name: (_) @name) @definition.type
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.type @function
(protocol_declaration name: (_) @name) @definition.interface
(class_declaration declaration_kind: "extension" name: (user_type . (type_identifier) @name @extended @role.implicit . (type_arguments)? .)) @definition.extension
(class_declaration declaration_kind: "extension" name: (user_type (type_identifier) @owner @request . (type_identifier) @name @extended @role.implicit .)) @definition.extension
(class_declaration declaration_kind: "extension" name: [(array_type) (dictionary_type) (optional_type)] @name @extended @role.implicit) @definition.extension
(typealias_declaration . name: (type_identifier) @name "=" (_) @type) @definition.alias
(typealias_declaration (modifiers) . name: (type_identifier) @name "=" (_) @type) @definition.alias
(associatedtype_declaration name: (type_identifier) @name) @definition.alias
(inheritance_specifier inherits_from: (_) @base)

; Below a `function_declaration`, each named child adds a quarter of a second to the time that this takes to compile.
((function_declaration "func" . _ @name) @definition.function @scope (#match? @name "^(`.+`|\\w+|[^\\w\\s(:]+)$"))
((_ "func" . _ @role.implicit) (#match? @role.implicit "^[-+*/=<>!&|^~%?.]+$"))
(protocol_function_declaration "func" . _ @name @role.abstract @role.required) @definition.method @scope
(init_declaration "init" @name @role.constructor @role.implicit) @definition.method @scope
[(deinit_declaration "deinit" @name @role.implicit) (subscript_declaration "subscript" @name @role.implicit)] @definition.method @scope

(property_declaration name: (pattern bound_identifier: (_) @name @local) . (type_annotation (_) @type)) @definition.variable
(property_declaration name: (pattern bound_identifier: (_) @name @local) . value: (_) @value) @definition.variable
(class_declaration body: (_ (property_declaration name: (pattern bound_identifier: (_) @name @role.property) (computed_property)) @definition.method))
(protocol_property_declaration name: (pattern bound_identifier: (_) @name @role.abstract @role.required) (type_annotation (_) @type)) @definition.field
(macro_declaration (simple_identifier) @name) @definition.constant
(enum_entry name: (simple_identifier) @name) @definition.variant

(_ (modifiers (attribute . (user_type) @decorator)) "func")

; The language, or its library, calls these.
((_ "func" . (simple_identifier) @role.implicit)
  (#any-of? @role.implicit "hash" "encode" "next" "makeIterator" "callAsFunction" "appendInterpolation" "buildBlock"))
((property_declaration name: (pattern bound_identifier: (_) @role.implicit))
  (#any-of? @role.implicit "description" "debugDescription" "errorDescription" "wrappedValue" "projectedValue" "body"))

; References

[(simple_identifier) (type_identifier)] @reference
(self_expression) @reference @self
(super_expression) @reference @super
([(simple_identifier) (type_identifier)] @self @own_type (#eq? @self "Self"))
(call_expression . (simple_identifier) @callee (call_suffix (value_arguments "(")))
((navigation_expression target: (_) @own_type suffix: (_ suffix: (_) @label @suffix)) (#eq? @label "init"))
(macro_invocation (simple_identifier) @label @request)
"." @dot
(value_arguments "(") @arguments
[(call_suffix (lambda_literal) @arguments) (constructor_suffix (lambda_literal) @arguments)]
[(type_arguments) (bang) "?"] @suffix
[(value_argument_label (_) @label) (parameter external_name: (_) @label) (call_suffix name: (_) @label)]
[(attribute (simple_identifier) @label . ":") (enum_type_parameters (simple_identifier) @label) (tuple_type_item name: (simple_identifier) @label)]
(line_string_literal . (line_str_text) @string .)

; Local variables

[(statements) (lambda_literal) (computed_property) (for_statement) (if_statement) (switch_entry) (catch_block)] @scope
(parameter name: (simple_identifier) @local [(user_type) (optional_type)] @type)
(parameter name: (simple_identifier) @local [(array_type) (dictionary_type) (function_type) (tuple_type) (existential_type) (opaque_type)])
(lambda_parameter name: (simple_identifier) @local)
(for_statement item: (pattern bound_identifier: (_) @local))
(if_statement bound_identifier: (_) @local . "=" . (_) @_unwrapped)
(guard_statement bound_identifier: (_) @local . "=" . (_) @_unwrapped)
