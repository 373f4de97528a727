package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.TestedVersions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The user's copy of the Claude Agent SDK, and the Node that runs it.
 *
 * @param verbs those that it has a function for
 */
record AgentSdk(Path folder, String version, Set<SessionVerb> verbs, Program node) {
  static final String PACKAGE = "@anthropic-ai/claude-agent-sdk";
  static final String SETUP = "`session-control setup claude-code`";
  static final String MODULE = "sdk.mjs";

  private static final List<String> TESTED_VERSIONS = List.of("0.3.358");

  static String function(SessionVerb verb) {
    return verb.wireName() + "Session";
  }

  Optional<Notice> untested() {
    return TestedVersions.notice(PACKAGE, TESTED_VERSIONS, version);
  }

  void checkHas(SessionVerb verb) {
    if (!verbs.contains(verb)) {
      throw SessionControlException.of(
          Reason.TOO_OLD,
          "The Claude Agent SDK "
              + version
              + " in "
              + folder
              + " has no "
              + function(verb)
              + ". Run "
              + SETUP
              + ", or update it with npm.");
    }
  }
}
