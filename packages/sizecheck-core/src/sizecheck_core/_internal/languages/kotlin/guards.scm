; An object with no name may inherit or define anything.
[(object_literal) (enum_entry (class_body))] @guarded
((annotation) @excuse (#match? @excuse "Suppress"))

; `this` may be something else here.
[(lambda_literal) (anonymous_function)] @rebound
(function_declaration [(user_type) (nullable_type)] . name: (_) (function_body) @rebound)

(block (call_expression) @dropped)
((when_expression (when_entry condition: (_) @exhaustive)) @_cases (#not-match? @_cases "\\belse\\s*->"))
(assignment left: (_) @assigned)

[(type_parameter (identifier) @bound) (class_parameter (identifier) @bound ":")]

; Delegation, a compiler's plug-in or a platform writes members.
(explicit_delegation) @open.type
((class_declaration (modifiers) @open.type) (#match? @open.type "\\b(expect|actual|Serializable|Parcelize)\\b"))
((function_declaration (modifiers) @_modifiers name: (_) @open.signature) (#match? @_modifiers "\\b(actual|JvmName)\\b"))

(call_expression . (identifier) @filled_in . (annotated_lambda))
