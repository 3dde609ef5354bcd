//! Writes `rollbook.js` and `rollbook_bg.wasm` into a folder, from the browser crate's module.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] =
        <[_; 3]>::try_from(Vec::from_iter(std::env::args_os())).map_err(|_| "give MODULE FOLDER")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("rollbook").web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
