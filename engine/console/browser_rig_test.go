package console

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is headless Chromium at the console of the real binary, which runs the repository's flows in a sandbox.
type browser struct {
	site
	ctx           context.Context
	binary, dir   string
	stop          func()
	scriptsAreOff bool
}

func newBrowser(t *testing.T, chromium, binary string) *browser {
	b := &browser{site: newSite(t, ""), binary: binary}
	var err error
	b.dir, err = os.MkdirTemp("", "waybill")
	b.ok(err)
	t.Cleanup(func() { b.ok(os.RemoveAll(b.dir)) })
	for _, folder := range []string{"flows", "maps", "examples/sql", "examples/batchedi"} {
		b.ok(os.CopyFS(filepath.Join(b.dir, folder), os.DirFS("../../"+folder)))
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.WindowSize(1360, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, giveUp := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(giveUp)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(release)
	b.ctx, release = chromedp.NewContext(ctx)
	t.Cleanup(release)

	messages := chromedp.Console(b.ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy")) {
				t.Errorf("the browser says: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() {
		release()
		listening.Wait()
	})
	return b
}

func (b *browser) engine(args ...string) *exec.Cmd {
	command := exec.Command(b.binary, args...)
	command.Dir, command.Env = b.dir, []string{"TZ=UTC"}
	return command
}

func (b *browser) start(args ...string) {
	b.Helper()
	log, err := os.Create(filepath.Join(b.dir, "log"))
	b.ok(err)
	defer log.Close()
	command := b.engine(append([]string{"run", "--listen", "127.0.0.1:0", "--node", "node-1"}, args...)...)
	command.Stderr = log
	b.ok(command.Start())
	b.stop = sync.OnceFunc(func() {
		b.ok(command.Process.Signal(os.Interrupt))
		b.ok(command.Wait())
	})
	b.Cleanup(b.stop)
	b.eventually("the engine to start", func() bool {
		text, err := os.ReadFile(log.Name())
		b.ok(err)
		if strings.Contains(string(text), "Error:") {
			b.Fatalf("%s", text)
		}
		found := regexp.MustCompile(`(?s)msg=console url=(\S+).*msg=running`).FindSubmatch(text)
		if found != nil {
			b.url = string(found[1])
		}
		return found != nil
	})
}

func (b *browser) sandbox(path string) string {
	return filepath.Join(b.dir, ".engine/local/sandbox", path)
}

func (b *browser) open(path string) {
	b.Helper()
	b.ok(chromedp.Do(b.ctx, chromedp.Navigate(b.url+path)))
}

// press goes by keyboard to the first link or button with these words, and waits for the page that follows.
func (b *browser) press(words string) {
	b.Helper()
	b.see(words)
	focused, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`{
		const found = [...document.querySelectorAll("a, button")].find(e => e.textContent.trim().replace(/\s+/g, " ").startsWith(%q));
		found?.focus(); found === document.activeElement }`, words)))
	if err != nil || !focused {
		b.Fatalf("cannot reach %q by keyboard: %v", words, err)
	}
	b.enter("")
}

// enter types, presses Enter, and waits for the page that follows.
func (b *browser) enter(keys string) {
	b.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(keys+kb.Enter))
	b.ok(err)
}

// see waits until the page shows each of the texts.
func (b *browser) see(texts ...string) {
	b.Helper()
	for _, text := range texts {
		page := ""
		for deadline := time.Now().Add(time.Minute); !strings.Contains(page, text) && time.Now().Before(deadline); {
			if page != "" {
				if time.Sleep(100 * time.Millisecond); b.scriptsAreOff {
					b.ok(chromedp.Do(b.ctx, chromedp.Reload()))
				}
			}
			page, _ = chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body.innerText`))
		}
		b.contains(page, text)
	}
}

func (b *browser) turnScriptsOff() {
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.ok(err)
	b.scriptsAreOff = true
}

// look checks that the page fits its window. With WAYBILL_SCREENSHOTS naming a folder, it saves the page there.
func (b *browser) look(name string) {
	b.Helper()
	if wide, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.documentElement.scrollWidth > innerWidth`)); err != nil || wide {
		b.Errorf("%s is wider than its window: %v", name, err)
	}
	folder := os.Getenv("WAYBILL_SCREENSHOTS")
	if folder == "" {
		return
	}
	b.ok(chromedp.Do(b.ctx, chromedp.EmulateViewport(1360, 900)))
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.ok(err)
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		b.ok(err)
		b.ok(os.WriteFile(filepath.Join(folder, name+"-"+scheme+".png"), picture, 0o666))
	}
}
