[(macro_invocation) (macro_definition) (attribute_item) (inner_attribute_item)] @guarded

(expression_statement (call_expression function: (_) @dropped))
((match_block (match_arm pattern: (_) @exhaustive)) @_arms (#not-match? @_arms "[{,}\\n]\\s*(_|[a-z_]\\w*)\\s*=>"))

(match_pattern) @pattern
[(type_parameters) (closure_parameters) (lifetime) (label) (associated_type) (type_binding)] @binder
[(let_declaration pattern: (_) @pattern) (let_condition pattern: (_) @pattern) (parameter pattern: (_) @pattern) (for_expression pattern: (_) @pattern)]
; A path may start with the name of a crate.
([(scoped_identifier path: (identifier) @ambient) (scoped_type_identifier path: (identifier) @ambient)] (#match? @ambient "^[a-z]"))

(source_file [(macro_invocation macro: (_) @generator) @binder (expression_statement (macro_invocation macro: (_) @generator) @binder)])
(declaration_list [(macro_invocation macro: (_) @generator) @binder (expression_statement (macro_invocation macro: (_) @generator) @binder)])
((macro_invocation macro: (_) @open.file) (#match? @open.file "include$|include_proto$|paste$"))
(impl_item body: (declaration_list [(macro_invocation) @open.type (expression_statement (macro_invocation) @open.type)]))
(field_declaration_list (attribute_item (attribute (identifier) @open.type (#eq? @open.type "cfg"))))
((attribute_item) @open.type @generator
  (#match? @open.type "^#\\[derive")
  (#not-match? @open.type "^#\\[derive\\(\\s*((Clone|Copy|Debug|Default|Eq|Hash|Ord|PartialEq|PartialOrd|Serialize|Deserialize),?\\s*)*\\)\\]"))
