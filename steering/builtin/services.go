package builtin

import "pirules/internal/shell"

const bundlerOptions shell.Options = "w|watch c|config= p|port= h|host= m|mode= base= logLevel= env= root= dir="

// services are the uses of programs that serve, watch or follow until they are stopped.
var services = []usage{
	// Followers.
	{
		programs: []string{"tail", "gtail"},
		options:  "~ f|follow=? n|lines= c|bytes= s|sleep-interval= pid=",
		with:     []string{"follow", "F"},
		without:  []string{"pid"},
	},
	{
		programs: []string{"journalctl"},
		options:  "f|follow u|unit= n|lines=? S|since= U|until= p|priority= o|output= t|identifier= g|grep=",
		with:     []string{"follow"},
	},
	{programs: []string{"dmesg"}, with: []string{"w", "W", "follow", "follow-new"}},
	{programs: []string{"watch"}, options: "g|chgexit q|equexit=", without: []string{"chgexit", "equexit"}},
	{programs: []string{"top"}, options: "n= l=", without: []string{"n", "l"}},
	{programs: []string{"ping", "ping6"}, options: "c= w= n", without: []string{"c", "w"}},
	{programs: []string{"inotifywait"}, with: []string{"m", "monitor"}},
	{programs: []string{"fswatch"}, without: []string{"1", "one-event"}},
	{programs: []string{"entr"}, without: []string{"z"}},
	{programs: []string{"sleep"}, verbs: []string{"infinity", "inf"}},
	{
		programs: []string{
			"htop", "btop", "watchexec", "nodemon", "chokidar", "onchange", "modd", "watchmedo", "ptw",
			"pytest-watch", "bacon", "tsc-watch", "ts-node-dev", "node-dev",
		},
	},
	{
		programs: []string{"heroku", "vercel", "gcloud", "az", "aws", "supabase"},
		options:  "region= profile= output= a|app=",
		verbs:    []string{"logs", "logs tail"},
		with:     []string{"t", "tail", "f", "follow"},
	},
	{programs: []string{"stern"}, without: []string{"no-follow"}},
	{programs: []string{"gcloud"}, tasks: []string{"tail"}},
	{programs: flyPrograms, verbs: []string{"logs"}, without: []string{"n", "no-tail"}},
	{programs: []string{"adb"}, verbs: []string{"logcat"}, without: []string{"d", "c", "t"}},
	{programs: []string{"pm2"}, verbs: []string{"logs", "monit"}, without: []string{"nostream"}},
	{programs: redisPrograms, verbs: []string{"monitor", "subscribe", "psubscribe", "MONITOR", "SUBSCRIBE"}},

	// Containers and clusters.
	{programs: containerPrograms, verbs: []string{"logs", "container logs", "service logs"}, also: followsLogs},
	{programs: composePrograms, verbs: []string{"logs"}, also: followsLogs},
	{programs: containerPrograms, verbs: []string{"attach", "events"}, without: []string{"until"}},
	{programs: containerPrograms, verbs: []string{"stats"}, without: []string{"no-stream"}},
	{
		programs: composePrograms,
		verbs:    []string{"up", "watch"},
		without:  []string{"detach", "wait", "no-start", "abort-on-container-exit", "exit-code-from"},
	},
	{programs: kubectlPrograms, options: "f|follow", verbs: []string{"logs"}, with: []string{"follow"}},
	{
		programs: kubectlPrograms,
		verbs:    []string{"get", "events"},
		with:     []string{"w", "watch", "watch-only"},
		without:  []string{"request-timeout"},
	},
	{programs: kubectlPrograms, verbs: []string{"port-forward", "proxy"}},
	{programs: []string{"skaffold", "tilt", "minikube"}, verbs: []string{"dev", "up", "tunnel", "dashboard"}},
	{programs: []string{"ngrok"}, verbs: []string{"http", "tcp", "tls", "start"}},
	{programs: []string{"stripe"}, verbs: []string{"listen"}},

	// JavaScript.
	{
		programs: []string{"vite", "parcel", "next", "vitepress"},
		options:  bundlerOptions,
		except: []string{
			"build", "optimize", "init", "export", "info", "lint", "telemetry", "typegen", "upgrade", "experimental-*",
		},
	},
	{
		programs: []string{
			"nuxt", "nuxi", "astro", "remix", "react-router", "gatsby", "docusaurus", "vuepress",
			"svelte-kit", "rsbuild", "rspress", "vinxi", "react-scripts", "craco", "vue-cli-service", "ng",
			"angular", "nestjs", "ember", "ionic", "quasar", "expo", "react-native", "storybook", "nest", "strapi",
			"medusa", "wrangler", "netlify", "ntl", "vercel", "sst", "tauri", "wails", "shopify", "hexo", "sanity",
			"redwood", "rw", "webpack", "webpack-cli", "rspack",
		},
		options: bundlerOptions,
		verbs: []string{
			"dev", "develop", "start", "serve", "server", "s", "preview", "tail", "pages dev", "theme dev",
			"app dev", "watch", "w",
		},
	},
	{
		programs: []string{
			"webpack-dev-server", "serve", "http-server", "live-server", "lite-server", "json-server",
			"start-storybook", "sirv",
		},
	},
	{programs: []string{"browser-sync"}, verbs: []string{"start"}},
	{programs: []string{"firebase"}, verbs: []string{"serve", "emulators:start"}},
	{programs: []string{"prisma", "drizzle-kit"}, verbs: []string{"studio"}},
	{programs: []string{"cypress"}, verbs: []string{"open"}},
	{programs: []string{"playwright"}, verbs: []string{"show-report", "codegen"}},
	{programs: []string{"playwright"}, with: []string{"ui"}},
	{programs: []string{"karma"}, verbs: []string{"start"}, without: []string{"single-run"}},
	{
		programs: []string{"vitest", "tsx", "gulp", "grunt"},
		options:  bundlerOptions,
		verbs:    []string{"watch", "dev", "serve"},
		without:  []string{"run"},
	},
	{programs: []string{"tsc", "vue-tsc", "tsgo"}, options: "- w|watch", with: []string{"watch"}},
	{programs: []string{"jest", "react-scripts"}, with: []string{"watch", "watchAll"}},
	{
		programs: []string{
			"vite", "vitest", "webpack", "webpack-cli", "rspack", "rollup", "tsup", "swc", "babel", "sass",
			"postcss", "tailwindcss", "mocha", "ava", "nest", "coffee",
		},
		options: "w|watch project= config=",
		with:    []string{"watch"},
		without: []string{"run"},
	},
	{
		programs: []string{
			"esbuild", "eleventy", "ng", "prisma", "graphql-codegen", "svelte-check", "storybook", "nx", "turbo",
			"tuist",
		},
		with: []string{"watch", "serve"},
	},
	{
		programs: []string{"node", "tsx"},
		options:  "r|require= import= e|eval= env-file=",
		leading:  true,
		with:     []string{"watch", "watch-path"},
	},
	{programs: []string{"bun", "deno"}, with: []string{"watch", "hot"}},
	{programs: []string{"deno"}, verbs: []string{"serve"}},

	// Python.
	{
		programs: []string{
			"http.server", "simplehttpserver", "uvicorn", "hypercorn", "daphne", "granian", "waitress-serve",
			"sphinx-autobuild", "tensorboard", "jupyter-lab", "jupyter-notebook",
		},
	},
	{programs: []string{"gunicorn"}, without: []string{"D", "daemon", "check-config", "print-config"}},
	{programs: []string{"flask"}, options: "A|app= e|env-file=", verbs: []string{"run"}},
	{programs: []string{"fastapi", "streamlit", "chainlit", "litestar", "reflex"}, verbs: []string{"dev", "run"}},
	{programs: djangoPrograms, verbs: []string{"runserver", "runserver_plus"}},
	{
		programs: []string{"jupyter"},
		verbs:    []string{"lab", "notebook", "server"},
		except: []string{
			"lab build", "notebook list", "server list", "lab list", "notebook stop", "server stop",
			"server extension",
		},
		without: []string{"generate-config"},
	},
	{
		programs: []string{"celery"},
		options:  "A|app= b|broker=",
		verbs:    []string{"worker", "beat", "flower"},
		without:  []string{"D", "detach"},
	},
	{programs: []string{"ruff", "pyright"}, with: []string{"w", "watch"}},
	{programs: []string{"pytest"}, options: "r= k= m= n= p= c= o= W=", with: []string{"f", "looponfail"}},

	// Ruby, PHP, Elixir.
	{
		programs: []string{"rails", "jekyll", "middleman", "hanami", "symfony"},
		verbs:    []string{"server", "serve", "s", "server:start"},
		without:  []string{"d", "daemon", "B", "detach"},
	},
	{programs: []string{"jekyll"}, with: []string{"w", "watch"}},
	{
		programs: []string{"puma", "rackup", "unicorn", "sidekiq", "guard"},
		except:   []string{"init", "list", "show"},
		without:  []string{"D", "daemonize", "daemon"},
	},
	{
		programs: []string{"foreman", "overmind", "hivemind", "honcho"},
		verbs:    []string{"start", "s"},
		without:  []string{"D"},
	},
	{programs: []string{"php"}, options: "S= d= t= r=", with: []string{"S"}},
	{
		programs: []string{"artisan"},
		verbs:    []string{"serve", "queue:work", "queue:listen", "schedule:work", "horizon"},
		without:  []string{"once", "stop-when-empty", "max-time"},
	},
	{programs: []string{"mix"}, verbs: []string{"phx.server", "test.watch"}},
	{programs: []string{"mix"}, with: []string{"no-halt"}},

	// Go, Rust, the JVM, .NET and others.
	{programs: []string{"air", "gow", "cargo-watch"}, except: []string{"init"}},
	{
		programs: []string{"hugo"},
		options:  "s|source= d|destination= e|environment= b|baseURL= t|theme= config=",
		verbs:    []string{"server", "serve"},
	},
	{programs: []string{"hugo", "templ"}, with: []string{"w", "watch"}},
	{programs: []string{"cargo"}, verbs: []string{"watch", "leptos watch", "leptos serve", "tauri dev"}},
	{programs: []string{"serverless", "sls"}, verbs: []string{"offline", "dev"}},
	{
		programs: []string{"mkdocs", "mdbook", "zola", "trunk", "dx", "ollama", "vllm", "typst", "quarto"},
		verbs:    []string{"serve", "watch", "preview"},
	},
	{
		programs: gradlePrograms,
		tasks:    []string{"bootRun", "*:bootRun", "quarkusDev", "*:quarkusDev", "appRun", "*:appRun"},
		without:  []string{"m"},
	},
	{programs: gradlePrograms, with: []string{"t", "continuous"}},
	{programs: mavenPrograms, tasks: []string{"spring-boot:run", "quarkus:dev", "jetty:run", "liberty:dev", "mn:run"}},
	{programs: []string{"dotnet"}, verbs: []string{"watch"}},
	{programs: []string{"flutter"}, verbs: []string{"run"}},
	{
		programs: []string{"redis-server", "valkey-server", "mongod", "memcached"},
		without:  []string{"daemonize", "fork", "d"},
	},
	{programs: []string{"caddy"}, verbs: []string{"run", "file-server", "reverse-proxy"}},
}
