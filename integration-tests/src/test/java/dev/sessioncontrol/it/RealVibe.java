package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.SafetyFixture;
import dev.sessioncontrol.vibe.VibeAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A real Vibe in a throw-away home, on the mock model. */
final class RealVibe implements SafetyFixture {
  static final String VERSION = "3.0.2";

  final Lab lab;
  final MockModel model = new MockModel();
  final Path home;
  final Path saveDir;
  private final Path bin = Lab.installed("vibe-" + VERSION + "/bin");
  private AcpEditor editor;

  /** Its store is moved by the setting, which Vibe and the adapter must both follow. */
  RealVibe(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.putFirstOnPath(bin);
    lab.environment.put("MOCK_KEY", "made-up");
    home = Files.createDirectories(lab.home.resolve(".vibe"));
    saveDir = home.resolve("saved");
    Files.writeString(
        home.resolve("config.toml"),
        """
        active_model = "echo"
        enable_telemetry = false
        enable_update_checks = false
        bypass_tool_permissions = true
        session_logging = { save_dir = "%s", generate_titles = false }
        providers = [{ name = "mock", api_base = "%s/v1", api_key_env_var = "MOCK_KEY" }]
        models = [{ name = "echo", alias = "echo", provider = "mock" }]
        """
            .formatted(saveDir, model.url()));
  }

  AcpEditor editor() throws IOException {
    if (editor == null) {
      editor = new AcpEditor(lab, bin.resolve("vibe-acp").toString());
    }
    return editor;
  }

  /**
   * Has the editor close a session. Now and then Vibe keeps the lease after that, and then the
   * editor is ended, which frees it. So ask for {@link #editor} anew afterwards.
   */
  SessionRef leave(String id) throws Exception {
    editor().call("session/close", Map.of("sessionId", id));
    Instant limit = Instant.now().plusSeconds(15);
    Lab.await("the leases to end", () -> leases(id).isEmpty() || Instant.now().isAfter(limit));
    if (!leases(id).isEmpty()) {
      endEditor();
      for (Path stale : leases(id)) {
        Files.delete(stale);
      }
    }
    return SessionRef.of(HarnessId.VIBE, id);
  }

  /** Returns the files of a session's lease, and of any subagent's. */
  private List<Path> leases(String id) {
    return StoreFiles.entries(saveDir.resolve("active")).stream()
        .filter(file -> StoreFiles.name(file).matches("(" + id + "|child-.*)\\.lock(\\.json)?"))
        .toList();
  }

  void endEditor() {
    if (editor != null) {
      editor.close();
      editor = null;
    }
  }

  Path folder(SessionRef ref) {
    return saveDir.resolve("unified").resolve(ref.id());
  }

  @Override
  public SessionRef create(String title) throws Exception {
    return CopiedVibe.template().create(this, title);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    CopiedVibe.addTurn(folder(ref), prompt, answer);
  }

  @Override
  public HarnessAdapter adapter() {
    return new VibeAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("VIBE_HOME", home.toString()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(saveDir.resolve("unified"), home.resolve("moved"));
    return true;
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(saveDir.resolve("unified"), "not a folder");
  }

  @Override
  public boolean upgradeStore() throws IOException {
    for (Path folder : StoreFiles.entries(saveDir.resolve("unified"))) {
      Path pointer = folder.resolve("CURRENT");
      CopiedVibe.write(
          pointer,
          CopiedVibe.read(pointer).put("store_format", "mistral.vibe.unified-session-store/v2"));
    }
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.VIBE, "00000000-0000-0000-0000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    if (!Files.exists(folder(ref).resolve("CURRENT"))) {
      return Files.exists(folder(ref)) ? Stored.TORN : Stored.ABSENT;
    }
    Path meta = folder(ref).resolve("meta.json");
    return Files.exists(meta) && CopiedVibe.read(meta).hasNonNull("archived_at")
        ? Stored.ARCHIVED
        : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return FileContent.stampOf(StoreFiles.filesBelow(folder(ref)));
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    Path meta = folder(ref).resolve("meta.json");
    CopiedVibe.write(meta, CopiedVibe.read(meta).put("pinned_at", Instant.now().toString()));
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    editor().replay(ref.id());
  }

  @Override
  public void close() {
    endEditor();
    model.close();
  }
}
