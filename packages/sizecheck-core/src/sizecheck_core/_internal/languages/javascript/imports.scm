; Imports, and the exports that may pass them on.

[(import_statement) (export_statement source: (_))] @import @statement
((call_expression function: [(import) (identifier) (member_expression)] @callee arguments: (arguments . [(string) (template_string) (array)] @spec)) @call
  (#match? @callee "^(import|require|require\\.(resolve|context)|import\\.meta\\.glob\\w*|(vi|jest)\\.\\w*([mM]ock|Actual))$"))
([
  (lexical_declaration (variable_declarator value: (call_expression arguments: (arguments . (string) .))))
  (variable_declaration (variable_declarator value: (call_expression arguments: (arguments . (string) .))))
] @import @required
  (#match? @import "^\\w+\\s+([\\w$]+|\\{[\\w$\\s,:]*\\})\\s*=\\s*require\\s*\\(\\s*[\"'][^\"'\\n]*[\"']\\s*\\);?\\Z"))
((new_expression constructor: (identifier) @_class arguments: (arguments . (_) @asset . (_) @_base))
  (#eq? @_class "URL")
  (#eq? @_base "import.meta.url"))

(export_statement (export_clause (export_specifier) @export.specifier) !source) @plumbing @unread
(export_statement (identifier) @export.default) @plumbing @unread

; CommonJS

((expression_statement (assignment_expression left: (member_expression) @_target right: (identifier) @export.assigned)) @plumbing @unread
  (#match? @_target "^(module\\.exports|(module\\.)?exports\\.[\\w$]+)$"))
((assignment_expression left: (member_expression property: (_) @name @export.own) @_target right: (_) @value) @definition.variable
  (#match? @_target "^(module\\.)?exports\\.[\\w$]+$")
  (#not-match? @value "^[A-Za-z_$][\\w$]*$"))
((assignment_expression left: (member_expression property: (_) @name @export.own) @_target right: (_) @value) @definition.variable
  (#eq? @_target "module.exports")
  (#not-match? @value "^([A-Za-z_$][\\w$]*$|\\{)"))
((assignment_expression
  left: (member_expression property: (_) @name) @_target
  right: [(arrow_function) (function_expression)] @function) @definition.function
  (#match? @_target "^(module\\.exports|(module\\.)?exports\\.[\\w$]+)$"))
((assignment_expression
  left: (member_expression) @_target @unread
  right: (object [
    (shorthand_property_identifier) @export.own @unread
    (pair value: (identifier) @export.assigned @unread)
    (pair key: (property_identifier) @name @export.own value: (_) @value) @definition.variable
    (method_definition name: (property_identifier) @name @export.own) @definition.function
  ])) @plumbing
  (#eq? @_target "module.exports")
  (#not-match? @value "^[A-Za-z_$][\\w$]*$"))
