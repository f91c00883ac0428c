(comment) @comment
((comment) @directive (#match? @directive "^#.*\\b(frozen_string_literal|coding):"))

(program (call !receiver method: (_) @_verb) @import (#any-of? @_verb "require" "require_relative"))

; Definitions. A constant goes by its last name, whatever it is written in.

(class name: [(constant) @name @role.partial (scope_resolution name: (_) @name @role.partial)]) @definition.type @global
(module name: [(constant) @name @role.partial @role.mixin (scope_resolution name: (_) @name @role.partial @role.mixin)]) @definition.type @global
[(class name: (scope_resolution scope: (_) @unread)) (module name: (scope_resolution scope: (_) @unread))]
(superclass (_) @base)
((call !receiver method: (_) @_verb arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_verb "include" "extend" "prepend"))
(assignment left: [(constant) @name (scope_resolution name: (_) @name)] right: (_) @value) @definition.constant @global

; A method that is written in a block is part of whatever runs the block.
(program (method name: (_) @name) @definition.function)
(class body: (_ [(method name: (_) @name) (singleton_method name: (_) @name) (alias name: (_) @name)] @definition.method))
(module body: (_ [(method name: (_) @name) (singleton_method name: (_) @name) (alias name: (_) @name)] @definition.method))
(singleton_class body: (_ [(method name: (_) @name) (alias name: (_) @name)] @definition.method))
(call arguments: (argument_list . [(method name: (_) @name) (singleton_method name: (_) @name)] @function)) @definition.method
[(then [(method name: (_) @name) (singleton_method name: (_) @name)] @definition.method)
 (else [(method name: (_) @name) (singleton_method name: (_) @name)] @definition.method)]
((call !receiver method: (_) @_verb arguments: (argument_list (simple_symbol) @name)) @definition.method
  (#any-of? @_verb "attr_reader" "attr_writer" "attr_accessor"))
((call !receiver method: (_) @_verb arguments: (argument_list . (simple_symbol) @name)) @definition.method
  (#any-of? @_verb "alias_method" "define_method"))
[(assignment left: (instance_variable) @name) (operator_assignment left: (instance_variable) @name)] @definition.attribute
[(method name: (_) @label) (singleton_method name: (_) @label @role.static)]

((method name: (_) @role.constructor @role.implicit) (#eq? @role.constructor "initialize"))
((singleton_method name: (_) @role.constructor @role.implicit) (#eq? @role.constructor "new"))
((singleton_method name: (_) @role.implicit) (#any-of? @role.implicit "inherited" "included" "extended" "prepended" "const_missing"))
[(method name: (operator) @role.implicit) (singleton_method name: (operator) @role.implicit) (alias name: (operator) @role.implicit)]
((method name: (_) @role.implicit)
  (#match? @role.implicit
    "^(call|close|coerce|each|eql\\?|hash|initialize_\\w+|inspect|marshal_\\w+|method_missing|read|respond_to\\w*\\?|to_\\w+|write)$"))

((method name: (_) @role.test) (#match? @role.test "^test_"))
((call method: (_) @_verb arguments: (argument_list . [(string) (constant) (scope_resolution) (simple_symbol)] @name @extended @role.test) block: (_)) @definition.test
  (#match? @_verb "^[fx]?(describe|context|feature|it|specify|example|scenario|test)$"))

; References

[(identifier) (constant) (instance_variable)] @reference
(identifier) @bare_call
(call method: (identifier) @callee arguments: (_))
(self) @reference @self
(super) @member
(alias alias: (_) @member @label)
((call receiver: (_) method: (identifier) @label @suffix) (#eq? @label "new"))
((call !receiver method: (identifier) @self @own_type) (#eq? @self "new"))
(call operator: _ @dot)
(scope_resolution scope: [(constant) (scope_resolution)] "::" @dot)
[(argument_list) @arguments (assignment left: (call) "=" @arguments)]
(pair key: (hash_key_symbol) @reference !value)
[(string . (string_content) @string .) (bare_string) @string (bare_symbol) @string (simple_symbol) @string]

; Local variables

[(program) (method) (singleton_method) (block) (do_block) (lambda)] @scope
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local)
[(method_parameters (identifier) @local) (block_parameters (identifier) @local) (lambda_parameters (identifier) @local)]
[(left_assignment_list (identifier) @local) (destructured_parameter (identifier) @local) (exception_variable (identifier) @local)]
[(optional_parameter name: (_) @local) (keyword_parameter name: (_) @local) (splat_parameter name: (_) @local)]
[(hash_splat_parameter name: (_) @local) (block_parameter name: (_) @local) (for pattern: (identifier) @local)]
