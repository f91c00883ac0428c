(comment) @comment
(line_continuation) @comment
(expression_statement . (string) .) @comment

[(import_statement) (import_from_statement)] @import

; Definitions

(class_definition name: (_) @name) @definition.type
(class_definition superclasses: (argument_list [(identifier) (attribute) (call)] @base))
(class_definition superclasses: (argument_list (subscript value: (_) @base)))
(function_definition name: (_) @name) @definition.function @scope
(decorator (_) @decorator)
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.alias

(assignment left: (identifier) @name @local type: (_)? @type right: (_)? @value) @definition.variable
(assignment left: [(pattern_list (identifier) @name @local) (tuple_pattern (identifier) @name @local)]) @definition.variable
(module (expression_statement (augmented_assignment left: (identifier) @name) @definition.variable))
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @name) @definition.attribute
  type: (_)? @type
  right: (_)? @value
  (#eq? @_self "self"))
(module (expression_statement [(call) (assignment left: [(attribute) (subscript)])]) @amendment)

(module
  (if_statement condition: (comparison_operator (identifier) @name @role.entry_point (string) @_main)) @definition.variable
  (#eq? @name "__name__")
  (#match? @_main "__main__"))

; `request_class = Request` makes nothing; whoever reads the field does. A decorated class may read its own fields.
(module
  (class_definition
    body: (block (expression_statement (assignment left: (identifier) @role.stand_in right: (identifier)))))
  (#match? @role.stand_in "^[a-z_]"))

(module
  (expression_statement (assignment left: (identifier) @role.registry right: [(list) (dictionary) (call)] @_empty))
  (#match? @_empty "^(\\[\\]|\\{\\}|[\\w.]*([dD]ict|list|[sS]et|deque)\\(\\w*\\))$"))

; References

(identifier) @reference
"." @dot
(call arguments: (_) @arguments)
(attribute object: (identifier) @self (#any-of? @self "self" "cls"))
(call function: (identifier) @super (#eq? @super "super"))
((function_definition name: (_) @_test parameters: (parameters [(identifier) @request (typed_parameter (identifier) @request)]))
  (#match? @_test "^test"))
((decorated_definition
  (decorator) @_fixture
  definition: (function_definition parameters: (parameters [(identifier) @request (typed_parameter (identifier) @request)])))
  (#match? @_fixture "^@[\\w.]*fixture"))
(keyword_argument name: (_) @label)
(string_content) @string

[(typed_parameter type: (_) @annotation) (typed_default_parameter type: (_) @annotation)]
(function_definition return_type: (_) @annotation)
(module (expression_statement (assignment type: (_) @annotation)))
(block (expression_statement (assignment left: (attribute) type: (_) @annotation)))

; Local variables

(lambda) @scope
(parameters (identifier) @local)
(typed_parameter (identifier) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(default_parameter name: (identifier) @local)
[(list_splat_pattern (identifier) @local) (dictionary_splat_pattern (identifier) @local)]
(lambda_parameters (identifier) @local)
(for_statement left: [(identifier) @local (pattern_list (identifier) @local)])
(as_pattern_target (identifier) @local)
(named_expression name: (_) @local)
