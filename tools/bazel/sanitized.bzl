"""Builds a binary, and all that it links, under sanitizers."""

_OPTIONS = ["//command_line_option:copt", "//command_line_option:linkopt"]

def _add_flags(settings, attr):
    return {option: settings[option] + attr.flags for option in _OPTIONS}

_sanitize = transition(implementation = _add_flags, inputs = _OPTIONS, outputs = _OPTIONS)

def _link_to_binary(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.executable.binary, is_executable = True)
    return [DefaultInfo(executable = link)]

sanitized = rule(
    implementation = _link_to_binary,
    attrs = {
        "binary": attr.label(cfg = _sanitize, executable = True, mandatory = True),
        "flags": attr.string_list(mandatory = True),
    },
    executable = True,
)

def thread_sanitized(name, **kwargs):
    sanitized(name = name, flags = ["-fsanitize=thread"], **kwargs)
