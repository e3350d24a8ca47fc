package redact_test

import (
	"strings"
	"testing"

	"belay/internal/redact"
)

// random is the body of every fake token. Tokens are put together at run time
// so that secret scanners find none in this file.
const random = "q7Zk2LmX9vB4nR8tW1cY6hJ3pD5sF0gA"

// marked splits a case in which «» surround what must be masked into the input
// and the expected output.
func marked(text string) (input, want string) {
	text = strings.ReplaceAll(text, "RANDOM", random)
	input = strings.NewReplacer("«", "", "»", "").Replace(text)
	for {
		before, rest, found := strings.Cut(text, "«")
		if want += before; !found {
			return input, want
		}
		want += redact.Mask
		_, text, _ = strings.Cut(rest, "»")
	}
}

func check(t *testing.T, mask func(string) string, cases []string) {
	t.Helper()
	for _, text := range cases {
		input, want := marked(text)
		if got := mask(input); got != want {
			t.Errorf("masking %s\n got %s\nwant %s", input, got, want)
		} else if again := mask(got); again != got {
			t.Errorf("masking %s again gave %s", got, again)
		}
	}
}

const (
	keyBegin = "-----BEGIN RSA PRIVATE" + " KEY-----"
	keyEnd   = "-----END RSA PRIVATE" + " KEY-----"
)

var secrets = []string{
	`export GITHUB_TOKEN=«abc123»`,
	`PGPASSWORD=«swordfish» psql -h db`,
	`DB_PASS=«p@ss!w0rd#1» make migrate`,
	`PASSWORD='«correct horse; battery & staple»' ./deploy`,
	`export API_KEY="«two words»"`,
	`STRIPE_KEY=«RANDOM» npm test`,
	`AWS_SECRET_ACCESS_KEY=«/RANDOM+x/y=» aws s3 ls`,
	`HEROKU_API_KEY=«0b1e5c3a-7d42-4f6e-9a18-2c5d7e9f1a3b» heroku ps`,
	`PASSWORD=«pa\$\$w0rd» ./run`,
	`docker run -e MYSQL_ROOT_PASSWORD=«my-secret-pw» -p 3306:3306 mysql`,
	`helm install db --set auth.password=«abc123»,image.tag=7`,
	`deploy --token «abc123» --force`,
	`deploy --client-secret=«abc123»`,
	`deploy --password '«a b(c)»' now`,
	`sudo -u postgres tool --password «hunter2»`,
	`mysql -u root -p«hunter2» shop`,
	`mysql -p'«S3cr3t pw»' shop`,
	`sshpass -p «hunter2» ssh -p 2222 db`,
	`docker login -u ci -p «hunter2» registry.example.com`,
	`redis-cli -a «hunter2» ping`,
	`openssl rsa -passin pass:«hunter2» -in key.pem`,
	`aws configure set aws_secret_access_key «RANDOM»`,
	`npm config set //npm.example.com/:_authToken=«abc123»`,
	`curl -u admin:«hunter2» https://example.com`,
	`curl --user "admin:«two words»" https://example.com`,
	`curl -H "Authorization: Bearer «abc123»" https://example.com`,
	`curl -H 'authorization: Basic «dXNlcjpwdw==»' https://example.com`,
	`curl -H "X-Api-Key: «swordfish»" -H "PRIVATE-TOKEN:«abc123»" https://example.com`,
	`curl -H 'Cookie: sid=«abc»; theme=dark; csrf=«RANDOM»' https://example.com`,
	`curl -d '{"user":"ci","password":"«correct horse»"}' https://example.com`,
	`curl -d "{\"password\":\"«hunter2»\"}" https://example.com`,
	`curl 'https://example.com/v1?access_token=«abc123»&page=2&sig=«RANDOM»'`,
	`git clone https://ci:«p@ss»@example.com/shop.git`,
	`git clone https://«RANDOM»@example.com/shop.git`,
	`git clone https://x-access-token:«abc123»@example.com/shop.git`,
	`psql 'postgres://app:«a;b&c»@db:5432/shop'`,
	`REDIS_URL=redis://:«hunter2»@cache:6379 npm start`,
	`psql -c "ALTER USER app WITH PASSWORD '«hunter2»'"`,
	`curl https://hooks.slack.com/services/T01/B02/«RANDOM»`,
	`curl https://api.telegram.org/bot123456789:«AARANDOMx»/getMe`,
	"cat > .env <<'EOF'\nPORT=80\nSECRET_KEY=\"«a b c»\"\nEOF",
	"cat > db.yml <<EOF\nuser: app\npassword: «swordfish»\nEOF",
	"cat > key.pem <<EOF\n" + keyBegin + "\n«RANDOMRANDOM»\n«RANDOMRANDOM»\n«Ab3x==»\n" + keyEnd + "\nEOF",
	"echo '" + keyBegin + "\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,0F\r\n\r\n«RANDOMRANDOM»\r\n" + keyEnd + "'",
	`printf '` + keyBegin + `\n«RANDOMRANDOM»\n«RANDOM»\n` + keyEnd + `\n'`,
	`ssh db "PGPASSWORD='«two words»' psql"`,
	`sh -c 'tool --password "«two words»"; ls'`,
	`export TOKEN=«abc123»; curl -H "Authorization: Bearer $TOKEN" https://example.com`,
	`PASSWORD=«hunter2» sh -c 'mysql -p$PASSWORD'`,
	`PASSWORD='«a sh b»' mysql -p'«x y»'`,
	`source .venv/bin/activate && python manage.py --password '«S3c&ret x»' 2>&1 | python -m json.tool`,
	`env PGPASSWORD='«a b;c»' psql`,
	`export PASS=«hunter2»; $HOME/bin/tool "$PASS"`,
	`curl "https://example.com/v1?a=1&b=2" -u admin:«hunter2»`,
	`curl -H 'Content-Type: text/plain; charset=utf-8' -H 'Via: http' --user admin:«hunter2» example.com`,
	`mysql -e "select 1; select 2" -p«hunter2» shop`,
	`DB_PASSWORD_PROD=«hunter2» API_KEY_BASE64=«abc123» make`,
	`gh secret set DEPLOY --body «hunter2» && gh secret set OTHER -b '«two words»'`,
	`ssh-keygen -t ed25519 -N '«two words»' -f /tmp/key`,
	`curl -sSu admin:«hunter2» https://example.com`,
	`sed -i 's/PASSWORD=.*/PASSWORD=«hunter2»/' .env`,
	`python3 -c "connect(password='«hunter2»')"`,
}

func TestCommandMasksSecrets(t *testing.T) { check(t, redact.Command, secrets) }

func TestTextMasksTheSameSecrets(t *testing.T) { check(t, redact.Text, secrets) }

func TestTokenFormats(t *testing.T) {
	for _, prefix := range []string{
		"ghp_", "github_pat_11A_", "glpat-", "sk-", "sk-ant-api03-", "sk-proj-", "sk_live_", "xoxb-12-34-", "AKIA", "AIza",
		"npm_", "pypi-", "hf_", "SG.abc.", "ya29.", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", "belay_", "belay_agent_",
	} {
		token := "«" + prefix + "RANDOM»"
		cases := []string{token, "echo " + token + " | login", `printf 'a\n` + token + `'`, "It is " + token + ".", "/tmp/x-" + token + "/y"}
		check(t, redact.Command, cases)
		check(t, redact.Text, cases)
	}
}

var harmless = []string{
	``,
	`git show 3f786850e387550fdab836ed7e6dc881de23001b`,
	`cat /tmp/0b1e5c3a-7d42-4f6e-9a18-2c5d7e9f1a3b/token.json`,
	`tool --cache-key=3f786850e387550fdab836ed7e6dc881de23001b --key name`,
	`TOKEN_FILE=secrets.txt SSH_PRIVATE_KEY=~/.ssh/id_ed25519 PWD=/srv/shop make`,
	`tool --max-tokens 4096 --no-password shop --password-stdin --token --verbose`,
	`USE_TOKEN=true API_KEY="" SECRET=<yours> tool`,
	`curl -H "Authorization: Bearer $TOKEN" -d token=@/tmp/token https://example.com:8443/a@b`,
	`PASSWORD="$OTHER" TOKEN='${{ secrets.TOKEN }}' tool`,
	`mkdir -p build && mysql -p shop && docker run -u 1000:1000 -p 80:80 web`,
	`git commit -m "Fix token: refresh it before the password expires"`,
	`grep -rn "password" src | grep "token=" | grep -e '--- PASS: TestA1'`,
	`echo $npm_config_user_agent_string task-runner-for-the-whole-team sk-learn-is-a-python-library`,
	`git clone ssh://git@example.com:22/shop.git`,
	`echo eyJjb21tYW5kIjoibHMgLWxhIC90bXAifQ | base64 -d`,
	`git push origin feature/secret:main && PASS=0 && docker pull example.com/auth-token:v1`,
	`curl "https://example.com?a=1&b=2" && docker run -u 1000:1000 web`,
	`sh -c 'mysql shop'; mkdir -pv build`,
	`cargo test auth::token::refresh`,
	"echo '-----BEGIN CERTIFICATE-----\nRANDOMRANDOM\n-----END CERTIFICATE-----'",
}

func TestHarmlessTextStays(t *testing.T) {
	check(t, redact.Command, harmless)
	check(t, redact.Text, harmless)
}

// In every one of these, "launch" runs or could.
var code = []string{
	`TOKEN=«abc»;launch`,
	`TOKEN=«abc»&&launch`,
	`TOKEN=«abc»|launch`,
	"TOKEN=«abc»\nlaunch",
	`TOKEN= launch`,
	`TOKEN=$(launch) tool`,
	"TOKEN=«abc»`launch` tool",
	`TOKEN="«abc»$(launch)" tool`,
	`tool --password <(launch)`,
	"tool --password\nlaunch",
	`curl -H "Authorization: Bearer $(launch)" example.com`,
	`curl https://ci:«abc»$(launch)@example.com`,
	`curl https://ci:«abc»;launch;@example.com`,
	`echo "TOKEN="; launch; echo ""`,
	`echo 'password: '; launch; echo ''`,
	`sh -c 'TOKEN=«abc»; launch'`,
	`sh -c 'echo "TOKEN="; launch; echo ""'`,
	`bash -c "tool --token «abc» && launch"`,
	`eval TOKEN='«abc»; launch'`,
	`eval 'echo "' 'TOKEN="; launch; echo "' '"'`,
	`ssh db tool --token '«abc»; launch'`,
	`echo TOKEN='«abc» launch' | sh`,
	`sh -c 'echo TOKEN="«abc»; launch"' | sh`,
	`unknown-runner 'TOKEN=«abc»;launch'`,
	`TOKEN=launch; $TOKEN`,
	`TOKEN=launch; X=$TOKEN; sudo "$X"`,
	`TOKEN='launch now'; eval "$TOKEN"`,
	`TOKEN='launch now' bash -c '$TOKEN'`,
	`TOKEN=launch; echo $TOKEN | sh`,
	`env -u --token launch now`,
	`xargs -I --password launch`,
	`sed 's#token=«abc»#launch#e' file`,
	`echo TOKEN='«abc»; launch' > run.sh; bash run.sh`,
	`echo TOKEN='«abc»; launch' > run; chmod +x run; ./run`,
	`echo TOKEN='«abc»; launch' | bash ../../dev/stdin`,
	`env TOKEN=«abc» sh -c 'launch'`,
	`X=--password launch`,
	`X='a b'\ --password launch`,
	`2>--password launch`,
	`./token=a/../launch`,
	`python3 -c "token=launch()"`,
	`perl -e '$token=qx/launch/'`,
	`perl -e 'print q[ --password "]; launch; print q[" ]'`,
	"bash <<EOF\nTOKEN=«abc»\nlaunch\nEOF",
	"bash <<'EOF'\n" + keyBegin + "\n«RANDOMRANDOM»\nlaunch\n" + keyEnd + "\nEOF",
	"cat <<EOF\npassword: \"«abc» $(launch)\"\nEOF",
	`TOKEN="«abc»; launch`,
	`if TOKEN='«abc»; launch' ((`,
}

func TestCodeStaysInView(t *testing.T) { check(t, redact.Command, code) }

func TestText(t *testing.T) {
	check(t, redact.Text, []string{
		`{"headers":{"Authorization":"Bearer «abc123»"},"apiKey":"«a \"b\" c»","limit":5}`,
		`{"command":"TOKEN=«abc»; launch"}`,
		`The client's password: «hunter2» doesn't work`,
		`Server=db;User Id=app;Pwd=«hunter2»;`,
		`Bearer tokens are described in the manual`,
		"aws_secret_access_key = «RANDOM»\r\nregion = eu-west-1",
	})
}
