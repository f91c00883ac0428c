(comment) @comment
((comment) @directive (#match? @directive "^//(go:|export |\\s*(Unordered o|O)utput:)|#include|#cgo"))

(import_declaration) @import
(source_file [(const_declaration) (type_declaration) (var_declaration)] @plumbing)

; Definitions

(function_declaration name: (_) @name) @definition.function @scope
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
      ]))
  name: (_) @name) @definition.method @scope

(type_spec name: (_) @name) @definition.type
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_alias name: (_) @name type: (_) @type) @definition.alias
(field_declaration name: (_) @name type: (_) @type) @definition.field
(field_declaration name: (_) @name type: (function_type) @function) @definition.field
(field_declaration !name type: (_) @base)
(method_elem name: (_) @name @role.abstract) @definition.method @scope
(interface_type (type_elem . (_) @base .))

(const_spec (identifier) @name @local) @definition.constant
(var_spec name: (identifier) @name @local type: (_)? @type) @definition.variable
(var_spec . name: (identifier) @name . value: (expression_list . (_) @value)) @definition.variable

((function_declaration name: (_) @role.ambient) (#any-of? @role.ambient "init" "TestMain"))
((var_spec name: (_) @role.ambient !type) (#eq? @role.ambient "_"))
((function_declaration name: (_) @role.entry_point) (#eq? @role.entry_point "main"))
((function_declaration name: (_) @role.test) (#match? @role.test "^(Test|Fuzz|Example|Benchmark)"))

; The standard library calls these through its interfaces.
((method_declaration name: (_) @role.implicit)
  (#match? @role.implicit
    "^(String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|Read|Write|Close|ServeHTTP|RoundTrip|Scan|Value|Set|Type|(Unm|M)arshal\\w+)$"))

; References

[(identifier) (type_identifier)] @reference
(qualified_type package: (_) @reference)
(selector_expression field: (_) @reference)
"." @dot
(argument_list) @arguments
[(type_arguments) (literal_value)] @suffix
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @literal.type body: (_) @literal)
(composite_literal type: (slice_type element: (_) @literal.type) body: (literal_value (literal_element (literal_value) @literal)))
[(interpreted_string_literal_content) (raw_string_literal_content)] @string

; Local variables

[(func_literal) (function_type) (block) (if_statement) (for_statement) (type_switch_statement)] @scope
(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local)
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(short_var_declaration left: (expression_list (_) . (identifier) @local))
(range_clause left: (expression_list (identifier) @local) ":=" right: (_) @_range)
(type_switch_statement alias: (expression_list (identifier) @local) value: (_) @_switched)
