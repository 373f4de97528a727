/** Supervises running agents: start at {@link dev.sessioncontrol.supervisor.Supervisor}. */
@NullMarked
package dev.sessioncontrol.supervisor;

import org.jspecify.annotations.NullMarked;
