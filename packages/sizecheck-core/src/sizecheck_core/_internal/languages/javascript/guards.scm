(try_statement body: (_) @guarded)
((unary_expression operator: "typeof") @guarded)
(assignment_expression left: (member_expression property: (_) @guarded))
((comment) @excuse (#match? @excuse "@ts-(expect-error|ignore)"))
((program (comment) @_comment) @guarded (#match? @_comment "@ts-nocheck|@flow"))

[(object_pattern) (array_pattern)] @binder
[(function_expression name: (_) @bound) (class name: (_) @bound) (for_in_statement left: (identifier) @bound)]

((member_expression object: (identifier) @open.file) (#eq? @open.file "exports"))
((member_expression) @open.file (#eq? @open.file "module.exports"))
((member_expression) @open.type (#match? @open.type "^Object\\.(assign|defineProperty|defineProperties)$"))
((member_expression property: (_) @open.types) (#eq? @open.types "prototype"))
(subscript_expression object: (this) @open.type)

[(assignment_expression left: (_) @assigned) (augmented_assignment_expression left: (_) @assigned)]
[(call_expression function: (_) @filled_in arguments: (arguments (object))) (new_expression constructor: (_) @filled_in arguments: (arguments (object)))]
