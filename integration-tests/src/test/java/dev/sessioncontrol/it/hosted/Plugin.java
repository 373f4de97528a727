package dev.sessioncontrol.it.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.history.SessionExport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;

/**
 * What a plugin does with the library. It runs in a JVM of its own, as a bundle or beside modules,
 * so it uses only the API and the JDK, and prints what it sees.
 */
public final class Plugin {
  /** The variable that has the URL of an OpenCode server. */
  public static final String SERVER = "PLUGIN_SERVER";

  private static final String OF_THE_HOST = "process reaper.*|Bundle File Closer";
  private static final Duration LONGEST_END = Duration.ofSeconds(30);

  private Plugin() {}

  public static void main(String[] args) throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (SessionControl control = LocalSessionControl.create()) {
      SessionPage page = control.list(SessionQuery.builder().build());
      page.problems().forEach(problem -> System.out.println("problem: " + problem.message()));
      System.out.println("listed: " + page.sessions().size());
      if (page.problems().isEmpty()) {
        watch(control);
        for (SessionRow row : page.sessions()) {
          use(control, row.ref());
        }
        askServer();
      }
    } catch (SessionControlException e) {
      System.out.println(e.reason() + ": " + e.getMessage());
    }
    System.out.println("threads: " + threadsSince(before));
  }

  /** Leaves the watch open, for the close to end. */
  private static void watch(SessionControl control) throws InterruptedException {
    CountDownLatch watched = new CountDownLatch(1);
    control.watch(SessionQuery.builder().build(), SessionListener.of(page -> watched.countDown()));
    watched.await();
  }

  private static void use(SessionControl control, SessionRef ref) throws IOException {
    ByteArrayOutputStream html = new ByteArrayOutputStream();
    SessionExport.of(control, ref, SessionExport.Format.HTML).writeTo(html);
    SessionQuery own = SessionQuery.builder().harnesses(ref.harness()).build();
    int hits = control.search(SearchQuery.builder("flaky").filters(own).build()).hits().size();
    SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
    control.restore(control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow());
    control.archive(ref);
    System.out.printf(
        "%s: found %d, exported %b%n", ref.harness(), hits, html.toString(UTF_8).contains("flaky"));
  }

  private static void askServer() {
    try (SessionControl control =
        LocalSessionControl.builder()
            .endpoint(HarnessId.OPENCODE, URI.create(System.getenv(SERVER)))
            .build()) {
      SessionQuery query = SessionQuery.builder().harnesses(HarnessId.OPENCODE).build();
      System.out.println("server's problems: " + control.list(query).problems());
    }
  }

  /** Gives a thread that has been told to end a moment to do so. OkHttp's shared ones never are. */
  private static Set<String> threadsSince(Set<Thread> before) throws InterruptedException {
    Set<String> left = new TreeSet<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!before.contains(thread) && !thread.getName().matches(OF_THE_HOST)) {
        thread.join(thread.getName().startsWith("OkHttp") ? 1000 : LONGEST_END.toMillis());
        if (thread.isAlive()) {
          left.add(thread.getName());
        }
      }
    }
    return left;
  }
}
