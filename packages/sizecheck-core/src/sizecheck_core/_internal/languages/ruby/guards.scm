; Code that expects to fail, or asks first.
(_ (rescue) @_rescue (#match? @_rescue "^rescue *($|\\n|=>)|(Name|NoMethod|Argument|Load|Standard)Error|Exception")) @guarded
(rescue_modifier) @guarded
((_ condition: (_) @_condition) @guarded (#match? @_condition "defined\\?|respond_to\\?|VERSION"))
((call method: (_) @_verb block: (_) @guarded) (#match? @_verb "^(assert_raises?|expect|lambda|proc|must_raise)$"))
(lambda) @guarded

; A block may be run on any object. A mixin's methods may be hidden by those of its host.
[(block) (do_block) (module)] @rebound

(body_statement (call) @dropped . (_))
[(in_clause) (regex)] @binder

; Any call in a class's body may write methods.
((class body: (_ (call method: (_) @_verb) @open.type))
  (#not-match? @_verb "^(attr_\\w+|include|extend|prepend|private\\w*|protected|public|require\\w*|alias_method)$"))
((module body: (_ (call method: (_) @_verb) @open.type))
  (#not-match? @_verb "^(attr_\\w+|include|extend|prepend|private\\w*|protected|public|require\\w*|alias_method|module_function)$"))
((identifier) @open.type
  (#match? @open.type "^(method_missing|const_missing|const_set|define_\\w*method|def_\\w*delegators?|\\w+_(eval|exec))$"))
