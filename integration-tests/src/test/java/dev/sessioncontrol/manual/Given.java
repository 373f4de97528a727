package dev.sessioncontrol.manual;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.remote.HostPage;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Executor;

/** What the manual's snippets take for granted. */
public abstract class Given {
  protected SessionControl control;
  protected Executor executor;
  protected SessionRef ref;
  protected SessionRow row;
  protected Path project;
  protected Path folder;
  protected Path checkout;
  protected Path file;
  protected Path path;
  protected Path socketPath;
  protected URI url;
  protected InetSocketAddress address;
  protected List<String> sshWords;
  protected String token;
  protected String password;
  protected Map<String, String> shellEnvironment;

  protected abstract String read(String id, OptionalLong lines);

  protected abstract void show(HostPage page);

  protected abstract void show(SessionPage page);

  protected abstract boolean userAgreesTo(SessionPlan plan);

  protected abstract Harness newNotesHarness(HarnessContext context);

  protected abstract HarnessFixture newNotesFixture(Path folder);
}
