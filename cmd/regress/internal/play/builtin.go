package play

import (
	"encoding/binary"
	"slices"

	"github.com/regress/regress/shader"
)

// These two shaders are SPIR-V, so that a script of binaries needs no tool.

const mainWord = 'm' | 'a'<<8 | 'i'<<16 | 'n'<<24

// Their ids.
const (
	idMain = iota + 1
	idVoid
	idAction
	idFloat
	idVec4
	idToInput
	idToOutput
	idInput
	idOutput
	idEntry
	idValue
	idBound
)

// passthrough copies location 0 to the position.
func passthrough(name string) *shader.Module {
	return assemble(name, [][]uint32{
		{15, 0, idMain, mainWord, 0, idInput, idOutput}, // OpEntryPoint Vertex
		{71, idInput, 30, 0},                            // OpDecorate Location
		{71, idOutput, 11, 0},                           // OpDecorate BuiltIn Position
		{19, idVoid},                                    // OpTypeVoid
		{33, idAction, idVoid},                          // OpTypeFunction
		{22, idFloat, 32},                               // OpTypeFloat
		{23, idVec4, idFloat, 4},                        // OpTypeVector
		{32, idToInput, 1, idVec4},                      // OpTypePointer Input
		{32, idToOutput, 3, idVec4},                     // OpTypePointer Output
		{59, idToInput, idInput, 1},                     // OpVariable Input
		{59, idToOutput, idOutput, 3},                   // OpVariable Output
		{54, idVoid, idMain, 0, idAction},               // OpFunction
		{248, idEntry},                                  // OpLabel
		{61, idVec4, idValue, idInput},                  // OpLoad
		{62, idOutput, idValue},                         // OpStore
	})
}

// emptyFragment stands in where a pipeline has only a vertex shader.
func emptyFragment() *shader.Module {
	return assemble("", [][]uint32{
		{15, 4, idMain, mainWord, 0},      // OpEntryPoint Fragment
		{16, idMain, 7},                   // OpExecutionMode OriginUpperLeft
		{19, idVoid},                      // OpTypeVoid
		{33, idAction, idVoid},            // OpTypeFunction
		{54, idVoid, idMain, 0, idAction}, // OpFunction
		{248, idEntry},                    // OpLabel
	})
}

// assemble takes instructions, each an opcode and its operands, and adds what opens and closes a module.
func assemble(name string, instructions [][]uint32) *shader.Module {
	const magic, version = 0x07230203, 0x10000
	words := []uint32{magic, version, 0, idBound, 0}
	opening := [][]uint32{{17, 1}, {14, 0, 1}} // OpCapability Shader, OpMemoryModel Logical GLSL450
	closing := [][]uint32{{253}, {56}}         // OpReturn, OpFunctionEnd
	for _, instruction := range slices.Concat(opening, instructions, closing) {
		words = append(words, uint32(len(instruction))<<16|instruction[0])
		words = append(words, instruction[1:]...)
	}
	code, _ := binary.Append(nil, binary.LittleEndian, words) // which cannot fail
	module, err := shader.Parse(code)
	if err != nil {
		panic(err)
	}
	module.Name = name
	return module
}
