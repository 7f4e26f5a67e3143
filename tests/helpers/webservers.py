"""Real web servers on loopback, run by a user who cannot write the index."""

from pathlib import Path

from support import free_port, missing, program, serving, unprivileged

APACHE_MODULES = Path("/usr/lib/apache2/modules")


def scratch(folder):
    folder.mkdir(exist_ok=True)
    folder.chmod(0o777)
    return folder


def lighttpd(root, work, settings='server.modules += ("mod_cgi")\ncgi.assign = (".cgi" => "")'):
    port = free_port()
    config = scratch(work) / "lighttpd.conf"
    config.write_text(
        f'server.document-root = "{root}"\nserver.bind = "127.0.0.1"\nserver.port = {port}\n'
        f'server.upload-dirs = ("{work}")\nmimetype.assign = (".html" => "text/html")\n{settings}\n'
    )
    return serving(unprivileged([program("lighttpd"), "-D", "-f", config]), port)


def apache(root, work, settings="Options +ExecCGI\nAddHandler cgi-script .cgi", modules=()):
    binary = program("apache2")
    if not APACHE_MODULES.is_dir():
        missing("Debian's apache2-bin")
    port = free_port()
    config = scratch(work) / "apache.conf"
    loaded = ("mpm_prefork", "authz_core", "cgi", "mime", *modules)
    config.write_text(
        "".join(f"LoadModule {m}_module {APACHE_MODULES}/mod_{m}.so\n" for m in loaded)
        + f"ServerName localhost\nListen 127.0.0.1:{port}\nDocumentRoot {root}\n"
        + f"PidFile {work}/pid\nErrorLog {work}/errors\nDefaultRuntimeDir {work}\n"
        + f"TypesConfig /dev/null\n{settings}\n"
    )
    return serving(unprivileged([binary, "-DFOREGROUND", "-f", config]), port)


def nginx(work, settings):
    port = free_port()
    config = scratch(work) / "nginx.conf"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {work}/{kind};" for kind in kinds)
    config.write_text(
        f"daemon off; pid {work}/pid; events {{}}\n"
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port};\n{settings}\n}} }}"
    )
    return serving(unprivileged([program("nginx"), "-e", "stderr", "-c", config]), port)
