[(type_parameter name: (_) @bound) (mapped_type_clause name: (_) @bound) (infer_type (type_identifier) @bound)]
(index_signature name: (_) @bound)

(export_statement "=" @open.file)
(ambient_declaration [(module) (statement_block)] @open.file @open.types)
(export_statement (import_alias) @open.file)
[(index_signature) (call_signature)] @open.type
[(variable_declarator name: (_) @open.signature type: (_)) (public_field_definition name: (_) @open.signature type: (_))]
