# Makes this site's own random secrets in the current folder, unless they are there already.
set -e
for name in secret-key database-password; do
  [ -s $name ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >$name
done
password=$(cat database-password)
[ -s database-url ] || echo "postgres://neglectweb:$password@db/neglectweb" >database-url

# PostgreSQL runs this once, on its empty volume. The site owns its database and nothing else, and
# the superuser can then be reached only from inside that container.
cat >first-start.sql <<SQL
CREATE ROLE neglectweb LOGIN PASSWORD '$password';
CREATE DATABASE neglectweb OWNER neglectweb;
ALTER ROLE postgres PASSWORD NULL;
SQL
