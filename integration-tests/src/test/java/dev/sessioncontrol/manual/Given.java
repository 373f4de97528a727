package dev.sessioncontrol.manual;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.nio.file.Path;
import java.util.Map;

/** What the manual's snippets take for granted. */
public abstract class Given {
  protected SessionControl control;
  protected SessionRef ref;
  protected SessionRow row;
  protected Path project;
  protected Path folder;
  protected String password;
  protected Map<String, String> shellEnvironment;

  protected abstract boolean userAgreesTo(SessionPlan plan);

  protected abstract Harness newNotesHarness(HarnessContext context);

  protected abstract HarnessFixture newNotesFixture(Path folder);
}
