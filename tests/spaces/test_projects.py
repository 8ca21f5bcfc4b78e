import pytest

from openmem.spaces.projects import portable_name


@pytest.fixture
def repository(git, tmp_path):
    def make(name, origin=None):
        git("init", "--quiet", "--template=", tmp_path / name)
        if origin:
            git("-C", tmp_path / name, "remote", "add", "origin", origin)
        return str(tmp_path / name)

    return make


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ("git@example.com:Acme/api.git", "example.com/acme/api"),
        ("https://ann:hunter2@example.com/acme/api/", "example.com/acme/api"),
        ("ssh://git@example.com:2222/acme/api.git", "example.com/acme/api"),
        ("ann@example.com:/home/ann/api.git", "api"),
        ("ssh://example.com/~ann/api", "api"),
        ("file:///home/ann/api.git", "api"),
        ("/home/ann/api/.git", "api"),
        (None, "checkout"),
    ],
)
def test_a_project_travels_as_its_remote_or_name_and_never_as_a_path(repository, origin, name):
    assert portable_name(repository("checkout", origin)) == name


def test_a_memory_finds_its_repository_elsewhere_even_when_that_comes_later(machine, remote, repository):
    ann, bob = machine(remote), machine(remote)
    ann.share("Tests run with nox", project=repository("ann/api", "git@example.com:acme/api.git"))
    bob.new("This one is a toy", project=repository("bob/api", "git@example.com:bob/api.git"))
    ann.sync(), bob.sync()
    assert bob.find("nox").project == "example.com/acme/api"
    clone = repository("bob/work", "https://example.com/acme/api")
    bob.new("Ports are in the env file", project=clone)
    bob.sync()
    assert bob.find("nox").project == clone
    assert bob.sync().sent == 0


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("way", ["mirror", "team", "export"])
def test_a_project_without_a_remote_finds_itself_in_a_new_home_and_no_namesake(
    machine, remote, git, tmp_path, monkeypatch, write, has_git, way
):
    def project(home, client, origin=None):
        monkeypatch.setenv("HOME", str(tmp_path / home))
        (folder := tmp_path / home / client / "backend").mkdir(parents=True)
        if has_git and origin:
            git("clone", "--quiet", origin, folder), git("-C", folder, "remote", "remove", "origin")
        elif has_git:
            git("init", "--quiet", folder), git("-C", folder, "commit", "--quiet", "--allow-empty", "-m", client)
        return str(folder)

    ann, bob = (machine(remote, mirror=way == "mirror") for _ in range(2))
    first = project("old", "clientA")
    ann.share("Tests run with nox", project=first)
    ann.sync()
    export = write("export.json", "\n".join(ann.export()))
    if way == "export":
        (tmp_path / "old").rename(tmp_path / "gone")
    namesake = project("new", "clientB")
    bob.new("This one is a toy", project=namesake)
    bob.import_memories(export) if way == "export" else bob.sync()
    assert [memory.content for memory in bob.list(project=namesake)] == ["This one is a toy"]

    second = project("new", "clientA", first.replace("/old/", "/gone/") if way == "export" else first)
    bob.new("Ports are in the env file", project=second)
    way == "export" or bob.sync()

    assert "Tests run with nox" in [memory.content for memory in bob.list(project=second)]
    assert "client" not in remote.everything()
    if way != "export":
        bob.update(bob.find("nox").id, importance=0.8), bob.sync(), ann.sync()
        assert ann.find("nox").project == first
