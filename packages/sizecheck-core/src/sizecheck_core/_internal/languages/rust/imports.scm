(use_declaration argument: (_) @tree) @use
(extern_crate_declaration name: (_) @crate) @use
(mod_item !body) @module
(mod_item body: (_)) @inline
(macro_definition name: (_) @macro)
[(scoped_identifier) (scoped_type_identifier)] @path
(token_tree "::" @separator)
((macro_invocation macro: (_) @_macro (token_tree) @included) (#match? @_macro "\\binclude(_str|_bytes)?$"))
[
  (source_file (macro_invocation (token_tree "{") @wrapped) @wrapper)
  (declaration_list (macro_invocation (token_tree "{") @wrapped) @wrapper)
]
