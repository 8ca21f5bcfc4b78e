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
