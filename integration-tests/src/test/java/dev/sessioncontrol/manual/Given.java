package dev.sessioncontrol.manual;

import dev.sessioncontrol.spi.Harness;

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
