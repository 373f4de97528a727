package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Copies of a session that the real Vibe makes once, since it takes seconds to start. They have new
 * ids and texts, and the checksums that Vibe asks for.
 */
final class CopiedVibe {
  private static final String PROMPT = "the first prompt";
  private static final String ANSWER = "the first answer";
  private static final List<String> DOCUMENTS =
      List.of("checkpoint", "projection_state", "runtime_state");
  private static CopiedVibe made;

  private final Map<String, String> files = new HashMap<>();
  private final String id;
  private final String home;

  private CopiedVibe(RealVibe vibe) throws Exception {
    vibe.model.chatAnswer = ANSWER;
    id = vibe.editor().start();
    vibe.editor().prompt(id, PROMPT);
    vibe.leave(id);
    home = vibe.lab.home.toString();
    for (Path file : StoreFiles.filesBelow(vibe.saveDir).keySet()) {
      String name = vibe.saveDir.relativize(file).toString();
      if (name.matches("plugins/(blobs|manifests)/.*|unified/" + id + "/.*")) {
        files.put(name, Files.readString(file));
      }
    }
  }

  static synchronized CopiedVibe template() throws Exception {
    if (made == null) {
      Path folder = Files.createTempDirectory("vibe");
      try (RealVibe vibe = new RealVibe(folder)) {
        made = new CopiedVibe(vibe);
      } finally {
        FileTrees.delete(folder);
      }
    }
    return made;
  }

  SessionRef create(RealVibe vibe, String title) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.VIBE, UUID.randomUUID().toString());
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path copy = vibe.saveDir.resolve(file.getKey().replace(id, ref.id()));
      if (!Files.exists(copy)) {
        Files.createDirectories(copy.getParent());
        Files.writeString(
            copy, file.getValue().replace(id, ref.id()).replace(home, vibe.lab.home.toString()));
      }
    }
    change(vibe.folder(ref), head -> head.put("title", title), UnaryOperator.identity(), false);
    return ref;
  }

  /** Adds the first turn again, with other words, to what is shown and what the model is given. */
  static void addTurn(Path folder, String prompt, String answer) throws IOException {
    String turn = UUID.randomUUID().toString();
    change(
        folder,
        head -> head.put("updatedAt", System.currentTimeMillis()),
        chunk ->
            chunk
                .replace("\"id\":\"", "\"id\":\"" + turn)
                .replace(quoted(PROMPT), quoted(prompt))
                .replace(quoted(ANSWER), quoted(answer)),
        true);
  }

  private static void change(
      Path folder, Consumer<ObjectNode> editHead, UnaryOperator<String> editChunk, boolean adds)
      throws IOException {
    ObjectNode pointer = read(folder.resolve("CURRENT"));
    Path generation = folder.resolve("generations").resolve(pointer.path("generation").asText());
    ObjectNode manifest = read(generation.resolve("manifest.json"));
    for (String name : DOCUMENTS) {
      ObjectNode part = manifest.withObjectProperty(name);
      Path file = generation.resolve(part.path("path").asText());
      ObjectNode document = read(file);
      if (name.equals("projection_state")) {
        editHead.accept(document.withObject("/snapshot/session"));
      }
      part.put("sha256", write(file, document));
      if (part.hasNonNull("chunks") && !(adds && name.equals("runtime_state"))) {
        ArrayNode chunks = part.withArrayProperty("chunks");
        Path first = folder.resolve("chunks/" + chunks.get(0).asText() + ".json");
        String text = editChunk.apply(Files.readString(first));
        String digest = Sha256.of(text.strip());
        Files.writeString(first.resolveSibling(digest + ".json"), text);
        (adds ? chunks : chunks.removeAll()).add(digest);
      }
    }
    pointer.put("manifest_sha256", write(generation.resolve("manifest.json"), manifest));
    write(folder.resolve("CURRENT"), pointer);
  }

  private static String quoted(String text) {
    return Lab.JSON.valueToTree(text).toString();
  }

  static ObjectNode read(Path file) throws IOException {
    return (ObjectNode) Lab.parse(Files.readString(file));
  }

  /** Returns the checksum. */
  static String write(Path file, JsonNode json) throws IOException {
    Files.writeString(file, json + "\n");
    return Sha256.of(json.toString());
  }
}
