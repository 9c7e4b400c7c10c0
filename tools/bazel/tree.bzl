"""The rule that lays files out in a folder."""

def _tree(ctx):
    copies = {}
    for target, place in ctx.attr.files.items():
        for file in target.files.to_list():
            copies[place + file.basename if place.endswith("/") else place] = file
    for target, folder in ctx.attr.paths.items():
        files = target[CcInfo].compilation_context.headers if CcInfo in target else target.files
        for file in files.to_list():
            if not file.owner.workspace_name:
                copies[folder + file.short_path] = file

    root = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run_shell(
        inputs = copies.values(),
        outputs = [root],
        arguments = [word for place, file in copies.items() for word in (file.path, root.path + "/" + place)],
        command = 'while (($#)); do install -D "$1" "$2" || exit; shift 2; done',
    )
    return [DefaultInfo(files = depset([root]), runfiles = ctx.runfiles([root]))]

tree = rule(
    implementation = _tree,
    attrs = {
        "files": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "Each goes to a path, or into a folder if that ends in a slash.",
        ),
        "paths": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "Each keeps its own path below a folder. A library stands for all its headers.",
        ),
    },
)
