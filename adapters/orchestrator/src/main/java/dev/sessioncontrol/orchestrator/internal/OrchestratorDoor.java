package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.spi.Deadline;
import java.util.Optional;

/** One of the two ways to the orchestrator's operator verbs. */
interface OrchestratorDoor {
  /** Returns the word that ends a narration, in brackets. */
  String name();

  /** Returns what is known of whether a worker is in the middle of a turn. */
  Activity activity();

  /** Sends the request once. */
  Answer open(Request request, Deadline deadline);

  /** Returns what could still undo a change that has just been made. */
  default Optional<String> caveat() {
    return Optional.empty();
  }
}
