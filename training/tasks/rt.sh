#!/bin/sh
# rt.sh DIR PORT: Request Tracker with a few queues, people and tickets; every request is signed in as root. Mail goes to a file.
# needs: request-tracker5 rt5-db-sqlite rt5-standalone sqlite3 curl
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
cd "$DIR"; export HOME="$DIR" TMPDIR="$DIR" RT_SITE_CONFIG="$DIR/site.pm" RT_SITE_CONFIG_DIR="$DIR/none"
: >.seeding
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
cd "${0%/*}"
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' rt.db "$query")" = 1 ] || exit 1; done
END
chmod +x holds
cat >site.pm <<END
Set(\$rtname, 'helpdesk'); Set(\$Organization, 'example.test'); Set(\$WebDomain, '127.0.0.1'); Set(\$WebPort, $PORT); Set(\$WebPath, '');
Set(\$DatabaseType, 'SQLite'); Set(\$DatabaseName, '$DIR/rt.db'); Set(\$WebRemoteUserAuth, 1); Set(\$WebSecureCookies, 0);
Set(\$MailCommand, 'testfile'); Set(\$LogToSyslog, undef); Set(\$LogToSTDERR, 'error'); Set(\$RTAddressRegexp, '^rt@');
Set(%GnuPG, Enable => 0); Set(%SMIME, Enable => 0); Set(\$RestrictReferrer, 0);
\$RT::MasonDataDir = '$DIR/mason'; \$RT::MasonSessionDir = '$DIR/sessions';
1;
END
mkdir mason sessions none
cat >seed.pl <<'END'
@Queues = map { {Name => $_} } 'Facilities', 'Billing', 'Billing archive';
@Groups = map { {Name => $_, Domain => 'UserDefined'} } 'Support', 'Support Leads', 'Night shift';
my %people = (mlopez => 'Maria Lopez', tbecker => 'Tom Becker', pnovak => 'Petr Novak', jkim => 'Jin Kim', jkim2 => 'Jin Kim');
@Users = map { {Name => $_, RealName => $people{$_}, EmailAddress => "$_\@example.test", Privileged => 1} } sort keys %people;
@ACL = map { {GroupDomain => 'SystemInternal', GroupType => 'Privileged', Right => $_} } qw(OwnTicket ShowTicket);
@Final = sub {
    RT::Ticket->new(RT->SystemUser)->Create(Queue => 'General', Subject => $_, Requestor => 'pnovak@example.test') for
        'Radiator leaks', 'Invoice is missing', 'Projector shows no picture', 'Projector remote is lost', 'Laptop will not charge',
        'Replace the door code', 'Paint the hall', 'Clear the hall', 'Chair is broken', 'Test, please ignore';
};
END
rt-setup-database-5 --action init --dba-password '' >/dev/null
rt-setup-database-5 --action insert --datafile seed.pl --dba-password '' >/dev/null
cat >serve.pl <<'END'
use lib '/usr/share/request-tracker5/lib';
use RT -init;
use RT::Interface::Web::Handler;
use Plack::Loader;
my $app = RT::Interface::Web::Handler->PSGIApp;
Plack::Loader->load('Starlet', host => '127.0.0.1', port => $ARGV[0], max_workers => 2, max_reqs_per_child => 1e6)
    ->run(sub { $_[0]{REMOTE_USER} = 'root'; $app->(@_) });
END
perl serve.pl "$PORT" &
# Each worker builds its style sheet and scripts on first use.
until curl -fso /dev/null "http://127.0.0.1:$PORT/"; do kill -0 $!; sleep 0.2; done
curl -fsZ "http://127.0.0.1:$PORT/Ticket/Display.html?id=[1-4]" >/dev/null
rm .seeding
wait
