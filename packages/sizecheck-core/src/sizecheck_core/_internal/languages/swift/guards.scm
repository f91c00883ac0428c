(statements (call_expression) @dropped)
((switch_statement (switch_entry (switch_pattern) @exhaustive)) @_cases (#not-match? @_cases "\\bdefault\\s*:"))
(directly_assignable_expression) @assigned

; A pattern looks like a call.
[(switch_pattern) (attribute)] @guarded
(pattern) @binder
(type_parameter (type_identifier) @bound)
(_ bound_identifier: (_) @bound)

; A macro may write members, or names beside its own.
((class_declaration (modifiers (attribute) @open.type))
  (#not-match? @open.type "^@(available|main|frozen|objc|usableFromInline|MainActor|preconcurrency|Suite)\\b"))
(source_file (macro_invocation) @open.file)
