package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A {@link QuietHome} and a working folder in which Gemini CLI finds one project with one
 * conversation. The project's folder is a link.
 *
 * @param entry the link by which Gemini CLI finds the conversation
 */
record StandInHome(ScratchHome scratch, String entry) {
  /** The file that Gemini CLI reads as the project's one conversation. */
  static final String GATE = "gate";

  private static final String WORK = "work";

  static StandInHome furnish(ScratchHome scratch, String id) throws IOException {
    String entry = "stand-in/chats/session-0-" + ChatFile.shortId(id) + ".jsonl";
    StandInHome home = new StandInHome(scratch, entry);
    home.register("project");
    QuietHome.furnish(scratch);
    // Ends the search for a .env, which would go on into the shared temporary folder.
    scratch.write(WORK + "/.env", "");
    scratch.link(entry, scratch.folder().resolve(GATE));
    scratch.link(QuietHome.PROJECT, scratch.folder().resolve("stand-in"));
    return home;
  }

  /** Returns the least that Gemini CLI lists as a conversation. */
  static String conversation(String id) {
    ObjectNode header = Json.object().put("sessionId", id).put("projectHash", "0");
    ObjectNode prompt = Json.object().put("id", "0").put("type", "user").put("content", id);
    return Json.write(header) + "\n" + Json.write(prompt) + "\n";
  }

  /** The gate answers once, so a second read must find nothing rather than wait for ever. */
  void unlinkGate() throws IOException {
    scratch.link(entry, scratch.folder().resolve("absent"));
  }

  Path workingFolder() {
    return scratch.folder().resolve(WORK);
  }

  /** Puts a real project in the place of the stand-in. */
  void leadTo(Path project, Deadline deadline) throws IOException {
    // A chore of the start-up that is running late must not claim the real folder for itself.
    register("elsewhere");
    while (StoreFiles.exists(scratch.folder().resolve(QuietHome.REGISTRY + ".lock"))) {
      deadline.pause(Duration.ofMillis(10), "waiting for Gemini CLI to start");
    }
    scratch.link(QuietHome.PROJECT, project);
  }

  /** Tells Gemini CLI which folder of the store belongs to the working folder. */
  private void register(String name) throws IOException {
    scratch.write(name + ".json", QuietHome.registry(workingFolder(), name));
    scratch.link(QuietHome.REGISTRY, scratch.folder().resolve(name + ".json"));
  }
}
