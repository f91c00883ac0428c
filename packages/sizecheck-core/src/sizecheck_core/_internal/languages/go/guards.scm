; The results of one call may be all the arguments of another.
(call_expression
  function: [(identifier) @guarded (selector_expression field: (_) @guarded)]
  arguments: (argument_list . (call_expression) .))

(expression_statement (call_expression function: [(identifier) @dropped (selector_expression field: (_) @dropped)]))

[(keyed_element key: (_) @binder) (receive_statement left: (_) @binder) (type_parameter_declaration name: (_) @bound)]
(method_declaration receiver: (parameter_list (_ type: [(generic_type (type_arguments) @binder) (_ (generic_type (type_arguments) @binder))])))

(type_spec type: [(type_identifier) (qualified_type) (generic_type)] @open.type)
