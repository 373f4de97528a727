package dev.sessioncontrol.supervisor;

import dev.sessioncontrol.supervisor.internal.Names;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of event that an agent can report. */
public enum HookType {
  SESSION_START,
  SESSION_END,
  USER_PROMPT_SUBMIT,
  PRE_TOOL_USE,
  POST_TOOL_USE,
  POST_TOOL_USE_FAILURE,
  STOP,
  STOP_FAILURE,
  SUBAGENT_START,
  SUBAGENT_STOP,
  SUBAGENT_STOP_FAILURE,
  TEAMMATE_IDLE,
  PRE_COMPACT,
  POST_COMPACT,
  TOKEN_USAGE_UPDATE,
  WORKTREE_CREATE,
  WORKTREE_REMOVE,
  INSTRUCTIONS_LOADED,
  CONFIG_CHANGE,
  CWD_CHANGED,
  FILE_CHANGED,
  TASK_CREATED,
  TASK_UPDATED,
  TASK_COMPLETED,
  TASK_STOPPED,
  PERMISSION_GRANTED,
  PERMISSION_DENIED,
  NOTIFICATION,
  MCP_SERVER_CONNECTED,
  MCP_SERVER_DISCONNECTED,
  ERROR_RAISED,
  SKILL_ACTIVATED;

  /** Returns the type with exactly this wire name. */
  public static Optional<HookType> fromWireName(String name) {
    return Stream.of(values()).filter(type -> type.wireName().equals(name)).findFirst();
  }

  /** Returns the name that hooks use, such as {@code SessionStart}. */
  public String wireName() {
    return Names.pascalCase(this);
  }
}
