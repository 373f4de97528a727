package dev.sessioncontrol.orchestrator.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.support.internal.Json;

/** What either door is asked: to end the live binding on a surface. */
record Request(SessionVerb verb, Surface surface) {
  static Request of(SessionVerb verb, SessionMutation mutation) {
    if (mutation.cwd().isPresent() || mutation.title().isPresent()) {
      throw Checks.badArgument(
          "orchestrator "
              + verb.wireName()
              + " only ends a binding, and the next message starts another, so cwd and title must"
              + " be unset.");
    }
    return new Request(verb, Surface.parse(mutation.surface().orElse("")));
  }

  String op() {
    return "sessions." + verb.wireName();
  }

  ObjectNode arguments() {
    return Json.object().put("surface", surface.key());
  }
}
