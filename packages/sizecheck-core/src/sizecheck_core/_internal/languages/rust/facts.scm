[(line_comment) (block_comment)] @comment

[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import

; Definitions

[(function_item name: (_) @name) (function_signature_item name: (_) @name @role.abstract)] @definition.function @scope
[(struct_item name: (_) @name) (enum_item name: (_) @name) (union_item name: (_) @name)] @definition.type
(trait_item name: (_) @name) @definition.interface
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(type_item name: (_) @name type: (_) @type) @definition.alias
(mod_item name: (_) @name body: (_)) @definition.namespace
(const_item name: (_) @name type: (_) @type) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.variable
(macro_definition name: (_) @name) @definition.constant
(field_declaration name: (_) @name type: (_) @type) @definition.field
(enum_variant name: (_) @name) @definition.variant
(enum_variant name: (_) @name body: (ordered_field_declaration_list) @function) @definition.variant
(struct_item name: (_) @name body: (ordered_field_declaration_list) @function) @definition.type

(impl_item type: (_) @name @extended @role.implicit) @definition.extension
(impl_item trait: (_) @base)

((macro_invocation macro: (identifier) @name @request @role.test) @definition.test (#match? @name "test"))
((attribute_item) @_test . [(attribute_item) (line_comment)]* . [(function_item name: (_) @role.test) (mod_item name: (_) @role.test)]
  (#match? @_test "^#\\[(cfg\\((all\\((.*, *)?)?test\\b|cfg_attr\\(.*[ ,:]\\w*test\\)\\]|(\\w+::)*(\\w*test|test_\\w+|quickcheck|parameterized)\\b)"))
; What a procedural macro writes may define anything, in whichever file uses it.
((attribute_item) @_macro . [(attribute_item) (line_comment)]* . (function_item name: (_) @role.ambient)
  (#match? @_macro "^#\\[proc_macro"))
((function_item name: (_) @role.entry_point) (#eq? @role.entry_point "main"))

; References

[(identifier) (type_identifier) (crate) (super) (self)] @reference
((metavariable) @reference (#eq? @reference "$crate"))
(field_expression field: (_) @reference)
(field_expression value: (self) @self)
(token_tree (self) @self)
([(identifier) (type_identifier)] @self @own_type (#eq? @self "Self"))
["." "::"] @dot
(arguments) @arguments
(token_tree (token_tree) @arguments)
[(type_arguments) (field_initializer_list)] @suffix
(struct_expression name: (_) @literal.type body: (_) @literal)
(struct_pattern type: (_) @literal.type) @literal
(try_expression "?" @suffix)
(string_content) @string
(token_tree (string_literal) @template)

; Local variables

[(block) (closure_expression) (match_arm) (for_expression)] @scope
(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(closure_parameters (identifier) @local)
(for_expression pattern: (identifier) @local value: (_) @_items)
((tuple_pattern (identifier) @local) (#match? @local "^[a-z]"))
((tuple_struct_pattern "(" (identifier) @local) (#match? @local "^[a-z]"))
(field_pattern name: (shorthand_field_identifier) @local)
