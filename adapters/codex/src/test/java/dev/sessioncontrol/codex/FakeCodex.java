package dev.sessioncontrol.codex;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;

/** A program that stands in for {@code codex}: its three commands and its app-server. */
public final class FakeCodex {
  private final Path home;
  private final Path faultFile;

  private FakeCodex(Path home, Path faultFile) {
    this.home = home;
    this.faultFile = faultFile;
  }

  /** Takes the home, a file that may name a {@link DoorFault}, and then Codex's own arguments. */
  public static void main(String[] args) throws Exception {
    FakeCodex codex = new FakeCodex(Path.of(args[0]), Path.of(args[1]));
    if (args[2].equals("app-server")) {
      codex.serve();
    } else if (!codex.change(args[3], args[args.length - 1], null)) {
      System.err.println("Error: failed to " + args[3] + " session");
      System.exit(1);
    }
  }

  private void serve() throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      JsonNode request = Json.parse(line);
      String method = request.path("method").asText();
      if (request.has("id")) {
        boolean done =
            method.equals("initialize")
                || change(
                    method.substring("thread/".length()),
                    request.at("/params/threadId").asText(),
                    request.at("/params/name").asText());
        System.out.println(
            "{\"id\":"
                + request.path("id")
                + (done
                    ? ",\"result\":{}}"
                    : ",\"error\":{\"code\":-32603,\"message\":\"store fault\"}}"));
      }
    }
  }

  private boolean change(String verb, String id, String name) throws Exception {
    // Read for each call, since a warm server outlives the fault that it started with.
    String now = Files.readString(faultFile);
    while (now.equals("FLOODS")) {
      System.out.print("y".repeat(8192));
      System.err.print("y".repeat(8192));
    }
    if (!now.equals("CLAIMS_SUCCESS") && !now.equals("HANGS")) {
      work(verb, id, name, now.equals("FAILS_HALFWAY"));
    }
    if (now.equals("HANGS") || now.equals("LOSES_REPLY")) {
      Thread.sleep(600_000);
    }
    return !now.equals("FAILS_HALFWAY");
  }

  private void work(String verb, String id, String name, boolean filesOnly) throws Exception {
    for (Path rollout : CodexFixture.rollouts(home, id)) {
      switch (verb) {
        case "delete" -> Files.delete(rollout);
        case "archive" ->
            Files.move(
                rollout,
                Files.createDirectories(home.resolve("archived_sessions"))
                    .resolve(rollout.getFileName()));
        case "unarchive" ->
            Files.move(rollout, home.resolve(CodexFixture.DAY).resolve(rollout.getFileName()));
        default -> {}
      }
    }
    Path index = home.resolve("state_5.sqlite");
    switch (filesOnly ? "" : verb) {
      case "delete" -> Sql.run(index, "DELETE FROM threads WHERE id = ?", id);
      case "archive", "unarchive" ->
          Sql.run(
              index, "UPDATE threads SET archived = ? WHERE id = ?", verb.equals("archive"), id);
      case "name/set" -> Sql.run(index, "UPDATE threads SET name = ? WHERE id = ?", name, id);
      default -> {}
    }
  }
}
