((try_statement (except_clause) @_handler) @guarded
  (#match? @_handler "^except(\\s*:|[^:]*\\b((Import|ModuleNotFound|Attribute|Type|Name)Error|(Base)?Exception)\\b)"))
((with_statement (with_clause) @_context) @guarded (#match? @_context "[rR]aises|suppress"))
([(if_statement condition: (_) @_test) (conditional_expression (_) @_test) (boolean_operator left: (_) @_test)] @guarded
  (#match? @_test "hasattr|version_info|\\bPY\\d"))
(assignment left: (attribute attribute: (_) @guarded))
((attribute object: (identifier) @_class attribute: (_) @guarded) (#eq? @_class "cls"))
((comment) @excuse (#match? @excuse "(type|pyright|ty): *ignore|pylint: *disable|noqa: *F8"))

[(global_statement) (nonlocal_statement) (type_parameter) (as_pattern_target)] @binder
(case_pattern) @pattern
[(for_in_clause left: (_) @binder) (for_statement left: (_) @binder)]
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @binder)

((call function: (identifier) @open.file) (#any-of? @open.file "globals" "locals" "vars" "exec"))
((attribute) @open.file (#eq? @open.file "sys.modules"))
((module (function_definition name: (_) @open.file)) (#eq? @open.file "__getattr__"))

((identifier) @open.type
  (#any-of? @open.type
    "setattr" "vars" "__get__" "__getattr__" "__getattribute__" "__setattr__" "__dict__" "__new__" "KW_ONLY" "InitVar"))
((class_definition superclasses: (argument_list (_) @open.type))
  (#not-match? @open.type "^([A-Z_]|object$|\\w+\\.[A-Z]|metaclass=(abc\\.)?ABCMeta$)"))
((class_definition superclasses: (argument_list (_) @open.type)) (#match? @open.type "(Error|Exception|TypedDict)$"))
((keyword_argument name: (_) @open.type) (#any-of? @open.type "init" "kw_only" "alias" "auto_attribs"))
