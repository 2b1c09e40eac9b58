package builtin

import (
	"strings"

	"pirules/internal/shell"
)

// service describes uses of a program that do not end by themselves.
type service struct {
	programs string
	options  shell.Options
	// verbs lists subcommands, with "," between their words. Empty means any.
	verbs   string
	except  string // subcommands that end
	tasks   string // for a build tool that takes several, in any order and perhaps after "project:"
	with    string // it goes on only with one of these options
	leading bool   // what follows its first operand belongs to a script
	without string // it ends or detaches with any of these options
}

// servicesOf returns the rows that describe a program.
func servicesOf(program string) []*service {
	var rows []*service
	for i := range services {
		if strings.Contains(services[i].programs, program) && listed(services[i].programs, program) {
			rows = append(rows, &services[i])
		}
	}
	return rows
}

const (
	bundlerOptions shell.Options = "w|watch c|config= p|port= host= m|mode= base= logLevel= env= root= dir="
	composeOptions               = shell.ContainerOptions + " f= t|timeout= scale= exit-code-from="
	composeEnds                  = "detach wait no-start abort-on-container-exit exit-code-from dry-run"
)

var services = []service{
	// Followers.
	{programs: "tail gtail", options: "~ f|follow=? n|lines= c|bytes= s|sleep-interval= pid=", with: "follow F", without: "pid"},
	{programs: "journalctl", options: "f|follow u|unit= n|lines=? S|since= U|until= p|priority= o|output= t|identifier= g|grep=", with: "follow"},
	{programs: "dmesg", with: "w W follow follow-new"},
	{programs: "watch", options: "g|chgexit q|equexit=", without: "chgexit equexit"},
	{programs: "top", options: "n= l=", without: "n l"},
	{programs: "ping ping6", options: "c= w= n", without: "c w"},
	{programs: "inotifywait", with: "m monitor"},
	{programs: "fswatch", without: "1 one-event"},
	{programs: "entr", without: "z"},
	{programs: "sleep", verbs: "infinity inf"},
	{programs: "htop btop watchexec nodemon chokidar onchange modd watchmedo ptw pytest-watch bacon tsc-watch ts-node-dev node-dev"},
	{programs: "heroku vercel gcloud az aws supabase", options: "region= profile= output= a|app=", verbs: "logs logs,tail", with: "t tail f follow"},
	{programs: "stern", without: "no-follow"},
	{programs: "gcloud", tasks: "tail"},
	{programs: "fly flyctl", verbs: "logs", without: "n no-tail"},
	{programs: "adb", verbs: "logcat", without: "d c t"},
	{programs: "pm2", verbs: "logs monit", without: "nostream"},
	{programs: "redis-cli", verbs: "monitor subscribe psubscribe MONITOR SUBSCRIBE"},

	// Containers and clusters.
	{programs: "docker podman nerdctl", options: composeOptions, verbs: "compose,up", without: composeEnds},
	{programs: "docker podman nerdctl", options: composeOptions, verbs: "compose,watch attach events", without: "until"},
	{programs: "docker podman nerdctl", options: composeOptions, verbs: "stats", without: "no-stream"},
	{programs: "docker-compose podman-compose", options: composeOptions, verbs: "up watch", without: composeEnds},
	{programs: "kubectl oc", options: shell.ClusterOptions, verbs: "logs", with: "f follow"},
	{programs: "kubectl oc", options: shell.ClusterOptions + " f=", verbs: "get events", with: "w watch watch-only", without: "request-timeout"},
	{programs: "kubectl oc", options: shell.ClusterOptions, verbs: "port-forward proxy"},
	{programs: "skaffold tilt minikube", verbs: "dev up tunnel dashboard"},
	{programs: "ngrok", verbs: "http tcp tls start"},
	{programs: "stripe", verbs: "listen"},

	// JavaScript.
	{programs: "vite", options: bundlerOptions, except: "build optimize"},
	{programs: "parcel", options: bundlerOptions, except: "build help"},
	{programs: "next", options: bundlerOptions, except: "build export info lint telemetry typegen upgrade experimental-analyze"},
	{programs: "vitepress", options: bundlerOptions, except: "build init"},
	{
		programs: "next nuxt nuxi astro remix react-router gatsby docusaurus vuepress svelte-kit rsbuild rspress vinxi " +
			"react-scripts craco vue-cli-service ng angular nestjs ember ionic quasar expo react-native storybook nest strapi medusa " +
			"wrangler netlify ntl vercel sst tauri wails shopify hexo sanity redwood rw",
		options: bundlerOptions, verbs: "dev develop start serve server s preview tail pages,dev theme,dev app,dev",
	},
	{programs: "webpack webpack-cli rspack", options: bundlerOptions, verbs: "serve server s watch w dev"},
	{programs: "webpack-dev-server serve http-server live-server lite-server json-server start-storybook sirv"},
	{programs: "browser-sync", verbs: "start"},
	{programs: "firebase", verbs: "serve emulators:start"},
	{programs: "prisma drizzle-kit", verbs: "studio"},
	{programs: "cypress", verbs: "open"},
	{programs: "playwright", verbs: "show-report codegen"},
	{programs: "playwright", with: "ui"},
	{programs: "karma", verbs: "start", without: "single-run"},
	{programs: "vitest tsx gulp grunt", options: bundlerOptions, verbs: "watch dev serve", without: "run"},
	{programs: "tsc vue-tsc tsgo", options: "- w|watch", with: "watch"},
	{programs: "jest react-scripts", with: "watch watchAll"},
	{
		programs: "vite vitest webpack webpack-cli rspack rollup tsup swc babel sass postcss tailwindcss " +
			"mocha ava nest coffee",
		options: "w|watch project= config=", with: "watch", without: "run",
	},
	{programs: "esbuild eleventy ng prisma graphql-codegen svelte-check storybook nx turbo tuist", with: "watch serve"},
	{programs: "node tsx", options: "r|require= import= e|eval= env-file=", leading: true, with: "watch watch-path"},
	{programs: "bun deno", with: "watch hot"},
	{programs: "deno", verbs: "serve"},

	// Python.
	{programs: "http.server simplehttpserver uvicorn hypercorn daphne granian waitress-serve sphinx-autobuild tensorboard jupyter-lab jupyter-notebook"},
	{programs: "gunicorn", without: "D daemon check-config print-config"},
	{programs: "flask", options: "A|app= e|env-file=", verbs: "run"},
	{programs: "fastapi streamlit chainlit litestar reflex", verbs: "dev run"},
	{programs: "django-admin django manage.py", verbs: "runserver runserver_plus"},
	{programs: "jupyter", verbs: "lab notebook server", except: "lab,build notebook,list server,list lab,list notebook,stop server,stop server,extension", without: "generate-config"},
	{programs: "celery", options: "A|app= b|broker=", verbs: "worker beat flower", without: "D detach"},
	{programs: "ruff pyright", with: "w watch"},
	{programs: "pytest", options: "r= k= m= n= p= c= o= W=", with: "f looponfail"},

	// Ruby, PHP, Elixir.
	{programs: "rails jekyll middleman hanami", verbs: "server serve s", without: "d daemon B detach"},
	{programs: "jekyll", with: "w watch"},
	{programs: "puma rackup unicorn sidekiq guard", except: "init list show", without: "D daemonize daemon"},
	{programs: "foreman overmind hivemind honcho", verbs: "start s", without: "D"},
	{programs: "php", options: "S= d= t= r=", with: "S"},
	{programs: "artisan", verbs: "serve queue:work queue:listen schedule:work horizon", without: "once stop-when-empty max-time"},
	{programs: "symfony", verbs: "serve server:start", without: "d daemon"},
	{programs: "mix", verbs: "phx.server test.watch"},
	{programs: "mix", with: "no-halt"},

	// Go, Rust, the JVM, .NET and others.
	{programs: "air gow cargo-watch", except: "init"},
	{programs: "hugo", options: "s|source= d|destination= e|environment= b|baseURL= t|theme= config=", verbs: "server serve"},
	{programs: "hugo templ", with: "w watch"},
	{programs: "cargo", verbs: "watch leptos,watch leptos,serve tauri,dev"},
	{programs: "mkdocs mdbook zola trunk dx ollama vllm typst quarto", verbs: "serve watch preview"},
	{programs: "gradle gradlew", options: "x= p= D= P= I= b= g= task= tests=", tasks: "bootRun quarkusDev appRun", without: "m dry-run"},
	{programs: "gradle gradlew", options: "x= p= D= P= I= b= g=", with: "t continuous"},
	{programs: "mvn mvnw", options: "- pl= f= P= s=", tasks: "spring-boot:run quarkus:dev jetty:run liberty:dev mn:run"},
	{programs: "dotnet", verbs: "watch"},
	{programs: "flutter", verbs: "run"},
	{programs: "redis-server valkey-server mongod memcached", without: "daemonize fork d"},
	{programs: "caddy", verbs: "run file-server reverse-proxy"},
}
