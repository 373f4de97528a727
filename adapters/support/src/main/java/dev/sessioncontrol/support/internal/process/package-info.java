/** Finding, running and ending the programs of harnesses. */
@NullMarked
package dev.sessioncontrol.support.internal.process;

import org.jspecify.annotations.NullMarked;
