package dev.sessioncontrol.orchestrator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.List;

/** A binding as the tests write it. */
record Saved(
    String profile,
    String surface,
    String startedAt,
    String worker,
    String endReason,
    String lastActivityAt) {
  static final String ENDED_AT = "2026-03-02T00:00:00.000Z";

  Saved(String profile, String surface, String startedAt, String worker, String endReason) {
    this(profile, surface, startedAt, worker, endReason, startedAt);
  }

  Saved used() {
    return new Saved(
        profile,
        surface,
        startedAt,
        worker,
        endReason,
        Instant.parse(lastActivityAt).plusMillis(1).toString());
  }

  boolean isLive() {
    return endReason == null;
  }

  Saved ended(String reason) {
    return new Saved(profile, surface, startedAt, worker, reason, lastActivityAt);
  }

  String endedAt() {
    return isLive() ? null : ENDED_AT;
  }

  List<String> parts() {
    return List.of(surface.split("\\|", -1));
  }

  /** Returns the line with which the orchestrator reports that it ended this binding. */
  String reply(String reason) {
    ObjectNode reply = Json.object().put("ok", true);
    reply
        .putObject("result")
        .put(
            "ran",
            "ended the conversation on " + surface + " in profile " + profile + " (" + reason + ")")
        .putObject("binding")
        .put("surface", surface)
        .put("started_at", startedAt)
        .put("ended_at", ENDED_AT)
        .put("end_reason", reason);
    return Json.write(reply);
  }
}
