import grimp
import networkx


def test_no_file_imports_itself_through_others():
    """An import within a function counts. One that only a type checker reads does not."""
    files = grimp.build_graph("negolog", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: files.find_modules_directly_imported_by(name) for name in files.modules}
    assert "negolog.spec.statement" in imports["negolog.spec.model"]
    groups = networkx.strongly_connected_components(networkx.DiGraph(imports))
    assert [sorted(circle) for circle in groups if len(circle) > 1] == []
